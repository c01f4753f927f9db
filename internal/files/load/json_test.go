package load

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyWholeNumbersOutsideStringsAreRespelt(t *testing.T) {
	for text, want := range map[string]string{
		`[4.0,1e3,-2.00,0.5,7,1E-2,5e9]`: `[4,1000,-2,0.5,7,1E-2,5e9]`,
		`{"a\"1.0":2.0,"b":"3.0"}`:       `{"a\"1.0":2,"b":"3.0"}`,
		// Bad JSON stays bad.
		`[1.,01.0,2.0"3.0`: `[1.,01.0,2"3.0`,
		`"\`:               `"\`,
	} {
		assert.Equal(t, want, string(plainIntegers([]byte(text))))
	}
}
