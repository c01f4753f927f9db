package load

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"math"
	"path"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/surefoot-go/surefoot/collision"
)

// BOM is the byte order mark in UTF-8.
const BOM = "\xef\xbb\xbf"

// File opens a file for read. Every error is an *fs.PathError that names it.
func File(fsys fs.FS, name string, read func(io.Reader) (collision.Geometry, error)) (collision.Geometry, error) {
	if fsys == nil {
		return nil, &fs.PathError{Op: "load", Path: name, Err: errors.New("the file system is nil")}
	}
	file, err := fsys.Open(path.Clean(name))
	if err != nil {
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err
		}
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	defer file.Close()
	geometry, err := read(file)
	if err != nil {
		return nil, &fs.PathError{Op: "load", Path: name, Err: err}
	}
	return geometry, nil
}

// Bytes reads all of r, which must fit in what is left of o.MaxBytes after used
// bytes. A file that is too large is refused unread.
func Bytes(r io.Reader, o *collision.FileOptions, used int) ([]byte, error) {
	room := min(int64(o.MaxBytes-used), math.MaxInt64-1)
	tooLarge := TooLarge("more than %d bytes (FileOptions.MaxBytes)", o.MaxBytes)
	var data bytes.Buffer
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			if info.Size() > room {
				return nil, tooLarge
			}
			data.Grow(int(max(0, info.Size())) + bytes.MinRead)
		}
	}
	size, err := data.ReadFrom(io.LimitReader(r, room+1))
	switch {
	case err != nil:
		return nil, err
	case size > room:
		return nil, tooLarge
	case bytes.HasPrefix(data.Bytes(), []byte("version https://git-lfs.")):
		return nil, errors.New("the file is a Git LFS pointer: run git lfs pull")
	}
	return data.Bytes(), nil
}

// Text returns data as UTF-8 without a byte order mark, or the padding and
// end-of-file mark that some tools add. It takes UTF-16 with or without a mark.
func Text(data []byte) []byte {
	if len(data) >= 2 {
		switch first := binary.BigEndian.Uint16(data); {
		case first == 0xfffe, data[0] != 0 && data[1] == 0:
			data = fromUTF16(data, binary.LittleEndian)
		case first == 0xfeff, data[0] == 0 && data[1] != 0:
			data = fromUTF16(data, binary.BigEndian)
		}
	}
	return bytes.TrimRight(bytes.TrimPrefix(data, []byte(BOM)), "\x00\x1a")
}

func fromUTF16(data []byte, order binary.ByteOrder) []byte {
	text := make([]byte, 0, len(data)/2)
	for ; len(data) >= 2; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) && len(data) >= 4 {
			if pair := utf16.DecodeRune(r, rune(order.Uint16(data[2:]))); pair != utf8.RuneError {
				r, data = pair, data[2:]
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return text
}
