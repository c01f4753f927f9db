package save

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"
)

const (
	magic   = "\x89SFchar\n"
	version = 1

	headSize = len(magic) + 2
	sumSize  = 4
	maxSize  = 4 << 20
)

// Errors that Open wraps.
var (
	// ErrDamaged is for bytes that are cut off, changed, or no save at all.
	ErrDamaged = errors.New("the saved character is damaged")
	// ErrVersion is for a format that this build does not read.
	ErrVersion = errors.New("the saved character is in another version of the format")
)

// document is the JSON in a save.
type document struct {
	Kind   string             `json:",omitempty"`
	Tuning map[string]float64 `json:",omitempty"`
	// Level is the level's hash. Saves from v0.2.0 have none.
	Level uint64 `json:",omitempty,string"`
	// Mode is set for a plugin's mode alone.
	Mode   string                     `json:",omitempty"`
	Deck   *deck                      `json:",omitempty"`
	Fields map[string]fields          `json:",omitempty"`
	Parts  map[string]json.RawMessage `json:",omitempty"`
}

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

func (d *document) encode() ([]byte, error) {
	text, err := json.Marshal(d)
	if err != nil {
		return nil, err
	}
	if len(text) > maxSize {
		return nil, fmt.Errorf("it takes %d bytes, over the limit of %d", len(text), maxSize)
	}
	return seal(text), nil
}

// packers are kept because a new one allocates a megabyte, and a server saves each player every few seconds.
var packers = sync.Pool{New: func() any {
	packer, _ := flate.NewWriter(nil, flate.BestCompression) // the level is valid
	return packer
}}

// seal puts the head and the checksum round a document's text.
func seal(text []byte) []byte {
	out := bytes.NewBuffer(binary.LittleEndian.AppendUint16([]byte(magic), version))
	packer := packers.Get().(*flate.Writer)
	defer packers.Put(packer)
	packer.Reset(out)
	_, _ = packer.Write(text) // a buffer takes any write
	_ = packer.Close()
	return binary.LittleEndian.AppendUint32(out.Bytes(), checksum(out.Bytes()))
}

// unseal is the reverse of seal.
func unseal(data []byte) ([]byte, error) {
	switch {
	case !bytes.HasPrefix(data, []byte(magic)):
		return nil, fmt.Errorf("%w: it does not start as one does", ErrDamaged)
	case len(data) < headSize+sumSize:
		return nil, fmt.Errorf("%w: it is cut off", ErrDamaged)
	case len(data) > maxSize:
		return nil, fmt.Errorf("%w: it is over the limit of %d bytes", ErrDamaged, maxSize)
	}
	body, sum := data[:len(data)-sumSize], data[len(data)-sumSize:]
	if checksum(body) != binary.LittleEndian.Uint32(sum) {
		return nil, fmt.Errorf("%w: its checksum is wrong, so it is cut off or changed", ErrDamaged)
	}
	if has := binary.LittleEndian.Uint16(data[len(magic):]); has != version {
		return nil, fmt.Errorf("%w: it has version %d, and this build reads %d", ErrVersion, has, version)
	}
	text, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(body[headSize:])), maxSize+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	case len(text) > maxSize:
		return nil, fmt.Errorf("%w: it unpacks to over %d bytes", ErrDamaged, maxSize)
	}
	return text, nil
}

func (d *document) decode(data []byte) error {
	text, err := unseal(data)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, d); err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return nil
}
