// Package textfile turns the bytes of a user's file into text.
package textfile

import (
	"bytes"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns the text of the file at a path, as Decode gives it.
func Read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}

// Decode returns a UTF-8 or UTF-16 file as UTF-8, without its byte order mark or
// the padding and end-of-file mark that some tools add. In a file that is not
// UTF-16, bytes that are not UTF-8 stay as they are.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unmarked(data)), data)
	// One byte of padding after UTF-16 decodes as a replacement character.
	text = bytes.TrimSuffix(text, []byte("\ufffd"))
	return bytes.TrimRight(text, "\x00\x1a"), err
}

// unmarked returns the decoder for a file with no byte order mark. Every format
// begins with an ASCII character, which in UTF-16 has one zero byte.
func unmarked(data []byte) transform.Transformer {
	if len(data) < 2 || (data[0] == 0) == (data[1] == 0) {
		return transform.Nop
	}
	return unicode.UTF16(unicode.Endianness(data[1] == 0), unicode.IgnoreBOM).NewDecoder()
}
