package folder

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/session/store"
)

func FuzzDecode(f *testing.F) {
	now := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	f.Add(encode(store.Record{Player: "ada", Version: 1, State: store.Held, Lease: time.Second, Character: []byte("\n\x00")}, now))
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := decode(data, now); err == nil {
			again, err := decode(encode(r, now), now)
			assert.NoError(t, err)
			assert.Equal(t, r, again)
		}
	})
}
