// Package strictjson reads JSON files that people write by hand. It refuses unknown
// and repeated keys, and names each fault by line, column, entry and key.
package strictjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/surefoot-go/surefoot/internal/files/textfile"
)

const maxFileBytes = 4 << 20

// inEscape matches text that stops partway through a JSON escape.
var inEscape = regexp.MustCompile(`\\(u[[:xdigit:]]{0,3})?$`)

// document is a JSON file under a strict reading. The first fault sticks, so
// that a reader can go on without checking each value.
type document struct {
	text []byte
	err  error
}

// Read returns the one value in a file. Messages call that by a name, such as "the scenario".
func Read(r io.Reader, name string) (Value, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if err != nil {
		return Value{}, err
	}
	if len(data) > maxFileBytes {
		return Value{}, fmt.Errorf("the file is over the limit of %d MiB", maxFileBytes>>20)
	}
	d := &document{}
	if d.text, err = textfile.Decode(data); err != nil {
		return Value{}, err
	}
	decoder := json.NewDecoder(bytes.NewReader(d.text))
	root, err := nextValue(decoder, Value{doc: d})
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		d.failSyntax(syntax)
	} else if errors.Is(err, io.EOF) {
		return Value{}, errors.New("the file is empty")
	} else if err != nil {
		d.fail(len(d.text), "the file ends in the middle of "+name)
	} else if rest := bytes.TrimSpace(d.text[decoder.InputOffset():]); len(rest) > 0 {
		d.fail(root.end()+bytes.Index(d.text[root.end():], rest), "more follows "+name+": "+excerpt(rest))
	}
	root.name = name
	return root, d.err
}

func (d *document) fail(offset int, message string) {
	if d.err != nil {
		return
	}
	before := d.text[:offset]
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	d.err = fmt.Errorf("line %d, column %d: %s", line, column, message)
}

func (d *document) failSyntax(err *json.SyntaxError) {
	offset, message := max(int(err.Offset)-1, 0), err.Error()
	found, _ := utf8.DecodeRune(d.text[offset:])
	switch {
	case found >= utf8.RuneSelf: // the decoder would name its first byte
		message = fmt.Sprintf("invalid character %q (%U)", found, found)
	case found == '/' || found == '#':
		message += ": JSON has no comments"
	case strings.ContainsRune("]}", found) && bytes.HasSuffix(bytes.TrimSpace(d.text[:offset]), []byte(",")):
		message += ": JSON allows no comma after the last item"
	case inEscape.Match(d.text[max(0, offset-len(`\u000`)):offset]):
		message += `: write a path with / or \\`
	}
	d.fail(offset, message)
}

// nextValue decodes the next value from a decoder that reads parent.
func nextValue(decoder *json.Decoder, parent Value) (Value, error) {
	v := Value{doc: parent.doc}
	err := decoder.Decode(&v.raw)
	v.offset = parent.offset + int(decoder.InputOffset()) - len(v.raw)
	return v, err
}

// excerpt gives the start of some JSON on one line, with nothing that a terminal would act on.
func excerpt(raw []byte) string {
	const limit = 60
	text := []rune(strings.Join(strings.Fields(string(raw[:min(len(raw), 16*limit)])), " "))
	if len(text) > limit {
		text = append(text[:limit], []rune("...")...)
	}
	return Printable(string(text))
}
