package plan

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/internal/polygon"
	"github.com/surefoot-go/surefoot/internal/files/load"
	"github.com/surefoot-go/surefoot/internal/files/textfile"
)

// maxCells limits the cells of all layers together, empty ones too.
const maxCells = 16 << 20

// Files reads a map and the files that it refers to, within one set of limits.
type Files struct {
	Options collision.FileOptions
	fsys    fs.FS
	cutter  polygon.Cutter
	// These count what has been used of the limits.
	bytes, triangles, cells int
}

// NewFiles checks the options.
func NewFiles(fsys fs.FS, options collision.FileOptions) (*Files, error) {
	options, err := load.Resolve(options)
	if options.ZUp {
		err = cmp.Or(err, errors.New("FileOptions.ZUp is set, but the file is 2D: did you mean TopDown?"))
	}
	return &Files{Options: options, fsys: fsys}, err
}

// Text reads all of a file.
func (f *Files) Text(r io.Reader) ([]byte, error) {
	data, err := load.Bytes(r, &f.Options, f.bytes)
	if err != nil {
		return nil, err
	}
	f.bytes += len(data)
	return textfile.Decode(data)
}

// Beside returns the name of a file that another refers to.
func Beside(from, reference string) (string, error) {
	reference = strings.ReplaceAll(reference, `\`, "/")
	if path.IsAbs(reference) || strings.Contains(reference, ":") {
		return "", fmt.Errorf("%.200q is not a relative path", reference)
	}
	name := path.Join(path.Dir(from), reference)
	if !fs.ValidPath(name) {
		return "", fmt.Errorf("%.200q is outside the file system that the level was loaded from", reference)
	}
	return name, nil
}

// Open reads a file that another refers to. Its errors do not name the file.
func (f *Files) Open(name string) ([]byte, error) {
	// Opening a pipe or a device could wait for ever.
	if info, err := fs.Stat(f.fsys, name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	text, err := load.File(f.fsys, name, f.Text)
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	return text, err
}

// List returns the files of a folder that have an extension, in order. A folder that cannot be read has none.
func (f *Files) List(folder, extension string) (names []string) {
	entries, _ := fs.ReadDir(f.fsys, folder)
	for _, entry := range entries {
		// macOS leaves a hidden "._" file beside each that it copies.
		if strings.EqualFold(path.Ext(entry.Name()), extension) && !entry.IsDir() && !strings.HasPrefix(entry.Name(), "._") {
			names = append(names, path.Join(folder, entry.Name()))
		}
	}
	return names
}

// Spent returns all that Spend has counted.
func (f *Files) Spent() int { return f.triangles }

// Spend counts triangles, or things that cost as much, before they are made.
func (f *Files) Spend(triangles int) error {
	if f.triangles += triangles; f.triangles > f.Options.MaxTriangles {
		return load.TooManyTriangles(&f.Options)
	}
	return nil
}

// SpendCells counts a grid before it is read.
func (f *Files) SpendCells(columns, rows int) error {
	if columns < 0 || rows < 0 {
		return fmt.Errorf("it is %d by %d tiles", columns, rows)
	}
	if columns > maxCells || rows > maxCells || int64(columns)*int64(rows) > int64(maxCells-f.cells) {
		return load.TooLarge("with %d by %d more, the layers have over %d cells", columns, rows, maxCells)
	}
	f.cells += columns * rows
	return nil
}
