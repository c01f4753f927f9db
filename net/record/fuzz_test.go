package record

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
)

// forger makes files whose checksums hold, whatever their blocks say.
type forger struct {
	writer  blockWriter
	release string
}

func (f *forger) forge(t testing.TB, kind blockKind, block []byte) []byte {
	var file bytes.Buffer
	// Version 2 has the same entries, and no encryption to get past.
	file.WriteString(magic + "\x02\x00")
	if f.writer.deflate == nil {
		f.writer.deflate, _ = flate.NewWriter(nil, flate.DefaultCompression)
	}
	f.writer.to, f.writer.sum = &file, 0
	require.NoError(t, f.writer.write(releaseBlock, []byte(f.release)))
	require.NoError(t, f.writer.write(headerBlock, nil))
	require.NoError(t, f.writer.write(kind, block))
	require.NoError(t, f.writer.write(endBlock, nil))
	return file.Bytes()
}

// playAnything takes all that a file gives, and passes over mismatches to reach its later ticks.
func playAnything(t testing.TB, file []byte) error {
	p, err := NewPlayer(bytes.NewReader(file))
	var conns []net.Conn
	for err == nil {
		err = p.Tick(func(time.Duration) error {
			for conn, ok := p.Accept(); ok; conn, ok = p.Accept() {
				conns = append(conns[max(0, len(conns)-15):], conn)
			}
			for _, conn := range conns {
				for packet, ok := conn.Receive(); ok; packet, ok = conn.Receive() {
					_ = errors.Join(conn.SendMessage(packet.Data), conn.Err())
				}
			}
			return nil
		})
		if _, differs := errors.AsType[*MismatchError](err); differs {
			p.advance()
			err = nil
		}
	}
	require.NotEmpty(t, err.Error())
	return err
}

func readAnything(file []byte) error {
	reader, err := NewReader(bytes.NewReader(file))
	for err == nil {
		_, err = reader.Next()
	}
	return err
}

func FuzzPlayer(f *testing.F) {
	file, err := os.ReadFile("testdata/v1.rec")
	require.NoError(f, err)
	f.Add(file)
	f.Add(file[:len(file)/2])
	newer, err := os.ReadFile("testdata/v2.rec")
	require.NoError(f, err)
	f.Add(newer)
	blocks := blockReader{from: bytes.NewReader(file)}
	require.NoError(f, blocks.open())
	var ticks []byte
	for kind, block, err := blocks.read(); err == nil; kind, block, err = blocks.read() {
		if kind == ticksBlock {
			ticks = append(ticks, block...)
			f.Add(bytes.Clone(ticks))
		}
	}
	forger := forger{release: release}
	f.Fuzz(func(t *testing.T, data []byte) {
		// Checksums keep nearly all changes to a file from its entries, so the data is tried as a block too.
		for _, file := range [][]byte{data, forger.forge(t, ticksBlock, data)} {
			err := playAnything(t, file)
			_, fault := errors.AsType[*FaultError](err)
			_, later := errors.AsType[*VersionError](err)
			require.True(t, fault || later || errors.Is(err, ErrSealed) || errors.Is(err, ErrNotRecording) || errors.Is(err, io.EOF), err)
			require.Equal(t, err, readAnything(file), "a reader ends as a player does")
		}
	})
}

func TestAForgedFileIsRefused(t *testing.T) {
	forger := forger{release: release}
	ticks := func(block []byte) []byte { return forger.forge(t, ticksBlock, block) }
	huge := binary.LittleEndian.AppendUint64([]byte{byte(headerBlock)}, 1<<31)
	huge = binary.LittleEndian.AppendUint32(huge, crc32.Checksum(huge, castagnoli))
	for want, file := range map[string][]byte{
		"a block of 2147483648 bytes": append([]byte(magic+"\x01\x00"), huge...),
		"unpacked: it is over":        ticks(make([]byte, maxBlock+1)),
		"limit of 524288 entries":     ticks(bytes.Repeat(entry{kind: note}.appendTo(nil, 0), maxTickEntries+1)),
		"unknown kind 99":             ticks([]byte{99, 0, 0, 0}),
		"runs past its block":         ticks([]byte{byte(note), 0, 0, 0xff, 0xff, 0xff, 0xff, 0x0f}),
		"belongs to connection -1":    ticks(entry{kind: datagram, conn: -1}.appendTo(nil, 0)),
		"error takes 0 bytes":         ticks(entry{kind: closed, conn: 1}.appendTo(nil, 0)),
		"kind 1 is out of place":      forger.forge(t, headerBlock, nil),
	} {
		var fault *FaultError
		require.ErrorAs(t, playAnything(t, file), &fault, want)
		require.True(t, fault.Damaged, want)
		require.ErrorContains(t, fault, want)
	}
}

// A release's name is printed, so it must not be able to hold a terminal's escapes.
func TestAForgedReleaseIsRefused(t *testing.T) {
	for _, release := range []string{"", "0.2.0", "v1\x1b[2J", "v1\n", "v" + strings.Repeat("1", 64)} {
		forger := forger{release: release}
		require.ErrorContains(t, readAnything(forger.forge(t, ticksBlock, nil)), "is not the name of a release", release)
	}
}
