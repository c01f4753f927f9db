package load

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"path"

	"github.com/surefoot-go/surefoot/collision"
)

// File opens a file for read. Every error is an *fs.PathError that names it.
func File[T any](fsys fs.FS, name string, read func(io.Reader) (T, error)) (T, error) {
	var nothing T
	if fsys == nil {
		return nothing, &fs.PathError{Op: "load", Path: name, Err: errors.New("the file system is nil")}
	}
	file, err := fsys.Open(path.Clean(name))
	if err != nil {
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err
		}
		return nothing, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	defer file.Close()
	content, err := read(file)
	if err != nil {
		return nothing, &fs.PathError{Op: "load", Path: name, Err: err}
	}
	return content, nil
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
