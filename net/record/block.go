package record

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
)

const (
	// magic shows a transfer that dropped the eighth bit or changed line ends.
	magic = "\x89Surefoot\r\n\x1a\n"
	// version is the format that is written. All earlier ones are read too.
	version = 3

	// A frame is a block's kind, its length, its checksum and the frame's own. With the frame's checksum,
	// a damaged length is not taken for a cut.
	frameSize = 1 + 4 + 4 + 4

	// fullBlock is the size at which a block takes no more ticks.
	fullBlock = 256 << 10
	maxBlock  = fullBlock + maxTickBytes
	// maxPacked allows for data that deflate makes larger.
	maxPacked = maxBlock + maxBlock/64
)

type blockKind byte

const (
	headerBlock blockKind = iota + 1
	ticksBlock
	// endBlock holds why the recorder stopped early, or nothing.
	endBlock
	// releaseBlock comes first, from version 2 on.
	releaseBlock
	// sealBlock follows the header, from version 3 on.
	sealBlock
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// blockWriter deflates each block alone, so that a cut costs only the last.
// Each checksum starts from the one before, so a lost or moved block shows.
type blockWriter struct {
	to      io.Writer
	deflate *flate.Writer
	packed  bytes.Buffer
	sum     uint32
	seal    *seal
}

func (w *blockWriter) write(kind blockKind, data []byte) error {
	w.packed.Reset()
	if w.deflate == nil {
		w.deflate, _ = flate.NewWriter(nil, flate.DefaultCompression) // Only a bad level fails.
		w.packed.Write(binary.LittleEndian.AppendUint16([]byte(magic), version))
	}
	start := w.packed.Len()
	w.packed.Write(make([]byte, frameSize))
	w.deflate.Reset(&w.packed)
	if _, err := w.deflate.Write(data); err != nil {
		return err
	}
	if err := w.deflate.Close(); err != nil {
		return err
	}
	if kind == ticksBlock && w.seal != nil {
		w.seal.encrypt(&w.packed, start+frameSize)
	}
	frame, body := w.packed.Bytes()[start:][:frameSize], w.packed.Bytes()[start+frameSize:]
	w.sum = crc32.Update(w.sum, castagnoli, body)
	frame[0] = byte(kind)
	binary.LittleEndian.PutUint32(frame[1:], uint32(len(body)))
	binary.LittleEndian.PutUint32(frame[5:], w.sum)
	binary.LittleEndian.PutUint32(frame[9:], crc32.Checksum(frame[:9], castagnoli))
	if _, err := w.packed.WriteTo(w.to); err != nil {
		return err
	}
	if buffered, ok := w.to.(interface{ Flush() error }); ok {
		return buffered.Flush()
	}
	return nil
}

type blockReader struct {
	from    io.Reader
	inflate io.Reader
	packed  bytes.Buffer
	sum     uint32
	version int
	// seal is nil before version 3.
	seal *seal
	// start and end are the offsets of the block last read.
	start, end int64
}

func (r *blockReader) open() error {
	var head [len(magic) + 2]byte
	n, err := io.ReadFull(r.from, head[:])
	if !strings.HasPrefix(magic, string(head[:min(n, len(magic))])) {
		return ErrNotRecording
	}
	if err != nil {
		return r.failed(err)
	}
	r.version = int(binary.LittleEndian.Uint16(head[len(magic):]))
	if r.version < 1 || r.version > version {
		return &VersionError{Version: r.version}
	}
	r.end, r.inflate = int64(n), flate.NewReader(&r.packed)
	return nil
}

// read returns the next block, in memory of its own.
func (r *blockReader) read() (blockKind, []byte, error) {
	r.start = r.end
	var frame [frameSize]byte
	if _, err := io.ReadFull(r.from, frame[:]); err != nil {
		return 0, nil, r.failed(err)
	}
	if crc32.Checksum(frame[:9], castagnoli) != binary.LittleEndian.Uint32(frame[9:]) {
		return 0, nil, r.damaged("a block's frame fails its checksum")
	}
	size := int64(binary.LittleEndian.Uint32(frame[1:]))
	if size > maxPacked {
		return 0, nil, r.damaged(fmt.Sprintf("a block of %d bytes is over the limit of %d", size, maxPacked))
	}
	r.packed.Reset()
	if _, err := io.CopyN(&r.packed, r.from, size); err != nil {
		return 0, nil, r.failed(err)
	}
	if r.sum = crc32.Update(r.sum, castagnoli, r.packed.Bytes()); r.sum != binary.LittleEndian.Uint32(frame[5:]) {
		return 0, nil, r.damaged("a block fails its checksum")
	}
	r.end += frameSize + size
	if blockKind(frame[0]) == ticksBlock && r.seal != nil && r.seal.decrypt(&r.packed) != nil {
		return 0, nil, r.damaged("a block cannot be decrypted")
	}
	data, err := r.unpack()
	if err != nil {
		return 0, nil, r.damaged("a block cannot be unpacked: " + err.Error())
	}
	return blockKind(frame[0]), data, nil
}

func (r *blockReader) unpack() ([]byte, error) {
	if err := r.inflate.(flate.Resetter).Reset(&r.packed, nil); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(r.inflate, maxBlock+1))
	if len(data) > maxBlock {
		return nil, fmt.Errorf("it is over the limit of %d bytes", maxBlock)
	}
	return data, err
}

// finish returns io.EOF if the file ends here.
func (r *blockReader) finish() error {
	r.start = r.end
	switch _, err := io.ReadFull(r.from, make([]byte, 1)); {
	case err == nil:
		return r.damaged("the file goes on past the recording's end")
	case errors.Is(err, io.EOF):
		return io.EOF
	default:
		return r.failed(err)
	}
}

func (r *blockReader) failed(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return r.cut("the file ends too soon")
	}
	return fmt.Errorf("record: reading: %w", err)
}

func (r *blockReader) cut(detail string) error { return &FaultError{Offset: r.start, Detail: detail} }

func (r *blockReader) damaged(detail string) error {
	return &FaultError{Damaged: true, Offset: r.start, Detail: detail}
}
