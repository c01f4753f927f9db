//go:build !js

package trust

import (
	"bytes"
	"crypto/x509"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
)

func newChain(t testing.TB) [][]byte {
	id, err := NewIdentity(nil, time.Now)
	require.NoError(t, err)
	return id.Chain()
}

func TestAYearOfRenewals(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	id, err := NewIdentity(nil, func() time.Time { return now })
	require.NoError(t, err)
	var pins []Pin
	for today := range 365 {
		chain := id.Chain()
		leaf, err := x509.ParseCertificate(chain[0])
		require.NoError(t, err)
		require.WithinRange(t, now, leaf.NotBefore.Add(day), leaf.NotAfter.Add(-4*day))
		require.Equal(t, 10*day, leaf.NotAfter.Sub(leaf.NotBefore))
		require.LessOrEqual(t, len(chain), 8)

		pins = append(pins, Sum(chain[0]))
		require.NoError(t, pins[0].Check(chain, Sum))
		require.NoError(t, pins[max(0, today-30)].Check(chain, Sum))
		now = now.Add(day)
	}
}

func TestShowingThePinnedCertificateUnderAnotherKeyFails(t *testing.T) {
	pinned, other := newChain(t), newChain(t)
	pin := Sum(pinned[0])
	assert.ErrorIs(t, pin.Check(other, Sum), net.ErrWrongPin)
	assert.ErrorIs(t, pin.Check(append(other, pinned...), Sum), net.ErrWrongPin)
	assert.ErrorIs(t, pin.Check(nil, Sum), net.ErrWrongPin)
}

// FuzzPublicKey checks that a page finds the same key as crypto/x509.
func FuzzPublicKey(f *testing.F) {
	certificate := newChain(f)[0]
	f.Add(certificate)
	f.Add(certificate[:100])
	f.Add([]byte{0x30, 0x83, 0xff, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, der []byte) {
		key := publicKey(der)
		if parsed, err := x509.ParseCertificate(der); err == nil && key != nil || bytes.Equal(der, certificate) {
			want, _ := element(parsed.RawSubjectPublicKeyInfo)
			require.NotEmpty(t, want)
			assert.Equal(t, want, key)
		}
	})
}
