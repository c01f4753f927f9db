package folder

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/session/store"
)

const (
	format       = 1
	recordSuffix = ".character"
	draftSuffix  = ".draft"
	sumSize      = 4
)

// fileName starts with the plain letters of an id, for people. Its hash keeps ids apart on any file system.
func fileName(player string) string {
	const most = 32
	plain := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(player))
	sum := sha256.Sum256([]byte(player))
	return fmt.Sprintf("%.*s-%x%s", most, plain, sum[:16], recordSuffix)
}

// header is a file's first line.
type header struct {
	Format  int
	Player  string
	Version uint64
	State   store.State
	Holder  string
	Written time.Time
	Lease   time.Duration
}

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

func encode(r store.Record, now time.Time) []byte {
	data, _ := json.Marshal(header{format, r.Player, r.Version, r.State, r.Holder, now.UTC(), r.Lease}) // it is only text and numbers
	data = append(append(data, '\n'), r.Character...)
	return binary.LittleEndian.AppendUint32(data, checksum(data))
}

// decode returns the Player with an error too, if that much can be read.
func decode(data []byte, now time.Time) (store.Record, error) {
	line, rest, _ := bytes.Cut(data, []byte{'\n'})
	var h header
	unreadable := json.Unmarshal(line, &h)
	r := store.Record{Player: h.Player, Version: h.Version, State: h.State, Holder: h.Holder}
	switch end := len(data) - sumSize; {
	case unreadable != nil || len(rest) < sumSize:
		return r, errors.New("it is cut off, or is no record")
	case h.Format != format:
		return r, fmt.Errorf("it is in format %d, and this build reads %d", h.Format, format)
	case checksum(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return r, errors.New("its checksum is wrong, so it is cut off or changed")
	}
	r.Character = rest[:len(rest)-sumSize]
	// A write that seems to come later than now was made before the clock was set back. Its lease must still end.
	r.Lease = max(0, h.Lease-now.Sub(h.Written).Abs())
	return r, nil
}
