package gltffile

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/surefoot-go/surefoot/internal/files/load"
)

// elements finds count elements of size bytes in a buffer view. It returns the
// bytes from the first element on, and the distance from one to the next.
func (f *file) elements(viewIndex, offset, count, size int) (data []byte, stride int, err error) {
	view, err := item(f.BufferViews, viewIndex, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	if data, err = f.buffer(view.Buffer); err != nil {
		for _, name := range meshopt {
			if _, ok := view.Extensions[name]; ok {
				return nil, 0, compressed(name) // and no plain copy to fall back on
			}
		}
		return nil, 0, err
	}
	if view.ByteOffset < 0 || view.ByteLength < 0 || view.ByteLength > len(data)-view.ByteOffset {
		return nil, 0, fmt.Errorf("buffer view %d: %d bytes at offset %d do not fit in the %d of buffer %d",
			viewIndex, view.ByteLength, view.ByteOffset, len(data), view.Buffer)
	}
	data = data[view.ByteOffset:][:view.ByteLength]
	if stride = view.ByteStride; stride == 0 {
		stride = size
	}
	if stride < size {
		return nil, 0, fmt.Errorf("buffer view %d: byteStride %d is less than an element's %d bytes", viewIndex, stride, size)
	}
	if offset < 0 || offset > len(data) || count > 0 && (size > len(data)-offset || count-1 > (len(data)-offset-size)/stride) {
		return nil, 0, fmt.Errorf("%d elements at offset %d do not fit in the %d bytes of buffer view %d", count, offset, len(data), viewIndex)
	}
	return data[offset:], stride, nil
}

func (f *file) buffer(index int) ([]byte, error) {
	buffer, err := item(f.Buffers, index, "buffer")
	if err != nil {
		return nil, err
	}
	if buffer.Data != nil {
		return buffer.Data, nil
	}
	var data []byte
	switch uri := buffer.URI; {
	case uri == "" && index == 0 && f.chunk != nil:
		data = f.chunk
	case uri == "":
		err = errors.New("it has neither a uri nor a GLB binary chunk")
	case strings.EqualFold(uri[:min(len(uri), len("data:"))], "data:"):
		data, err = decodeDataURI(uri)
	default:
		data, err = f.external(uri)
	}
	if err != nil {
		return nil, fmt.Errorf("buffer %d: %w", index, err)
	}
	if buffer.ByteLength < 1 || buffer.ByteLength > len(data) {
		return nil, fmt.Errorf("buffer %d declares %d bytes and has %d", index, buffer.ByteLength, len(data))
	}
	buffer.Data = data[:buffer.ByteLength]
	return buffer.Data, nil
}

func decodeDataURI(uri string) ([]byte, error) {
	header, payload, _ := strings.Cut(uri, ",")
	payload, err := url.PathUnescape(payload)
	data := []byte(payload)
	if err == nil && strings.HasSuffix(strings.ToLower(header), ";base64") {
		data, err = base64.RawStdEncoding.AppendDecode(nil, data[:len(strings.TrimRight(payload, "=\r\n"))])
	}
	if err != nil {
		return nil, fmt.Errorf("bad data URI: %w", err)
	}
	return data, nil
}

func (f *file) external(uri string) ([]byte, error) {
	if f.fsys == nil {
		return nil, fmt.Errorf("%.200q is a separate file: use Load, or export one .glb", uri)
	}
	// Some exporters do not escape names, so a % may stand for itself.
	name, err := url.PathUnescape(uri)
	if err != nil {
		name = uri
	}
	data, err := f.readBeside(name)
	if errors.Is(err, fs.ErrNotExist) && name != uri {
		if literal, literalErr := f.readBeside(uri); !errors.Is(literalErr, fs.ErrNotExist) {
			data, err = literal, literalErr
		}
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err // its path is the file's own text, unquoted
	}
	if err != nil {
		return nil, fmt.Errorf("%.200q: %w", name, err)
	}
	f.bytesRead += len(data)
	return data, nil
}

func (f *file) readBeside(name string) ([]byte, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	if first, _, _ := strings.Cut(name, "/"); first == "" || strings.Contains(first, ":") {
		return nil, errors.New("only relative paths and data URIs are read")
	}
	if name = path.Join(f.dir, name); !fs.ValidPath(name) {
		return nil, errors.New("the path leaves the folder that the level is loaded from")
	}
	r, err := f.fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return load.Bytes(r, &f.options, f.bytesRead)
}
