package load

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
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
	text = plainIntegers(text)
	lineAt := func(offset int64) int {
		return 1 + bytes.Count(text[:min(max(0, int(offset)-1), len(text))], []byte("\n"))
	}
	err := json.Unmarshal(text, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: bad JSON: %w", lineAt(syntax.Offset), err)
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

// plainIntegers respells whole numbers such as 4.0 and 1e3. Writers with one number
// type emit them for indices and counts, and encoding/json refuses that. A text that
// has none is returned as it is, with no copy.
func plainIntegers(text []byte) []byte {
	var plain []byte
	copied := 0
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			i = closingQuote(text, i)
			continue
		}
		start := i
		for i < len(text) && (isDigit(text[i]) || i > start && strings.IndexByte(".eE+-", text[i]) >= 0) {
			i++
		}
		if i == start {
			continue
		}
		if whole, ok := wholeDecimal(text[start:i]); ok {
			plain = strconv.AppendUint(append(plain, text[copied:start]...), whole, 10)
			copied = i
		}
		i--
	}
	if plain == nil {
		return text
	}
	return append(plain, text[copied:]...)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// wholeDecimal returns the value of a number that is whole, but is written with a point or an exponent.
func wholeDecimal(number []byte) (uint64, bool) {
	if !bytes.ContainsAny(number, ".eE") {
		return 0, false
	}
	x, err := strconv.ParseFloat(string(number), 64)
	return uint64(x), err == nil && x == math.Trunc(x) && x <= math.MaxUint32 && json.Valid(number)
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
