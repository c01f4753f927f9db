package obj

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/files/load"
	"github.com/surefoot-go/surefoot/internal/files/textfile"
)

// LineError is a fault at one line of a file.
type LineError struct {
	// Line counts from 1. For a continued statement it is the first line.
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

func (e *LineError) Unwrap() error { return e.Err }

// Load reads the named file from fsys. Its errors name the file.
func Load(fsys fs.FS, name string, options collision.FileOptions) (collision.Geometry, error) {
	return load.File(fsys, name, func(r io.Reader) (collision.Geometry, error) { return Read(r, options) })
}

// Read reads an OBJ file from r. A file without faces is an error.
func Read(r io.Reader, options collision.FileOptions) (collision.Geometry, error) {
	options, err := load.Resolve(options)
	if err != nil {
		return nil, err
	}
	if options.Scene != "" {
		return nil, errors.New("FileOptions.Scene is set, but an OBJ file has no scenes")
	}
	data, err := load.Bytes(r, &options, 0)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	m := model{options: options, materials: []materialRun{{}}}
	if err := m.parse(text); err != nil {
		return nil, err
	}
	return m.geometry()
}
