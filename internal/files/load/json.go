package load

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
)

const (
	maxJSONObjects = 1_000_000
	maxJSONValues  = 8_000_000
)

// ValueError is about JSON that is well formed, but has the wrong thing somewhere.
type ValueError struct {
	line int
	err  error
}

func (e ValueError) Unwrap() error { return e.err }

func (e ValueError) Error() string {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](e.err); ok {
		return fmt.Sprintf("line %d: unexpected %.40s in %.80q", e.line, wrong.Value, wrong.Field)
	}
	return e.err.Error()
}

// JSON decodes a file's text, within limits on its size.
func JSON[T any](text []byte, into *T) error {
	if len(bytes.TrimSpace(text)) == 0 {
		return errors.New("the file is empty")
	}
	if err := checkJSONSize(text); err != nil {
		return err
	}
	lineAt := func(offset int64) int {
		return 1 + bytes.Count(text[:min(max(0, int(offset)-1), len(text))], []byte("\n"))
	}
	err := json.Unmarshal(text, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: bad JSON: %w", lineAt(syntax.Offset), err)
	}
	if err != nil {
		// Few files spell an integer as a decimal, so only a failure pays for the copy.
		var zero T
		*into = zero
		text = PlainIntegers(text)
		err = json.Unmarshal(text, into)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return ValueError{lineAt(wrong.Offset), err}
	} else if err != nil {
		return ValueError{err: err}
	}
	return nil
}

// checkJSONSize runs before decoding, where three bytes of text can cost
// hundreds in memory. An entry of a top-level list costs as much as an object.
func checkJSONSize(text []byte) error {
	var objects, entries, values, depth int
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = closingQuote(text, i)
		case '{':
			objects++
			depth++
		case '[':
			values++
			depth++
		case '}', ']':
			depth--
		case ',':
			values++
			if depth == 2 {
				entries++
			}
		}
		if max(objects, entries) > maxJSONObjects || values > maxJSONValues {
			return TooLarge("the JSON has more than %d objects or %d values", maxJSONObjects, maxJSONValues)
		}
	}
	return nil
}

// PlainIntegers respells whole numbers such as 4.0 and 1e3 in valid JSON. Writers
// with one number type emit them for indices and counts, and encoding/json refuses that.
func PlainIntegers(text []byte) []byte {
	plain := make([]byte, 0, len(text))
	for len(text) > 0 {
		token := text[:1]
		switch c := text[0]; {
		case c == '"':
			token = text[:closingQuote(text, 0)+1]
		case c >= '0' && c <= '9':
			token = text[:len(text)-len(bytes.TrimLeft(text, "0123456789.eE+-"))]
			if x, err := strconv.ParseFloat(string(token), 64); err == nil && x == math.Trunc(x) && x <= math.MaxUint32 {
				plain, text = strconv.AppendUint(plain, uint64(x), 10), text[len(token):]
				continue
			}
		}
		plain, text = append(plain, token...), text[len(token):]
	}
	return plain
}

// closingQuote returns the end of the JSON string that opens at i.
func closingQuote(text []byte, i int) int {
	for i++; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}
