package textfile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/internal/files/textfile"
)

func TestDecode(t *testing.T) {
	for name, c := range map[string]struct{ file, want string }{
		"empty":             {"", ""},
		"one byte":          {"v", "v"},
		"UTF-8":             {"vé", "vé"},
		"UTF-8, marked":     {"\ufeffvé", "vé"},
		"UTF-16LE":          {"v\x00\xe9\x00", "vé"},
		"UTF-16BE":          {"\x00v\x00\xe9", "vé"},
		"UTF-16LE, marked":  {"\xff\xfev\x00\xe9\x00", "vé"},
		"UTF-16BE, marked":  {"\xfe\xff\x00v\x00\xe9", "vé"},
		"a surrogate pair":  {"\xfe\xff\xd8\x3d\xdc\x10", "\U0001f410"},
		"Latin-1":           {"v\xe9", "v\xe9"},
		"Latin-1, marked":   {"\ufeffv\xe9", "v\xe9"},
		"padding":           {"v\n\x1a\x00\x00", "v\n"},
		"UTF-16 and a byte": {"\xff\xfev\x00\x1a", "v"},
	} {
		text, err := textfile.Decode([]byte(c.file))
		require.NoError(t, err, name)
		assert.Equal(t, c.want, string(text), name)
	}
}
