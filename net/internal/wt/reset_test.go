//go:build !js

package wt

import (
	"crypto/tls"
	"net"
	"net/http/httptest"
	"testing"

	"github.com/quic-go/quic-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAResetKeyNeedsASecretAndBelongsToOneAddress(t *testing.T) {
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	key := func(secret string, config *tls.Config, port int) *quic.StatelessResetKey {
		key, err := resetKey([]byte(secret), config, &net.UDPAddr{Port: port})
		require.NoError(t, err)
		return key
	}
	assert.Nil(t, key("", &tls.Config{}, 1))
	for _, secret := range []string{"", "sixteen bytes or more"} {
		assert.Equal(t, key(secret, donor.TLS, 1), key(secret, donor.TLS, 1))
		assert.NotEqual(t, key(secret, donor.TLS, 1), key(secret, donor.TLS, 2))
		assert.NotEqual(t, key(secret, donor.TLS, 1), key("another secret as long", donor.TLS, 1))
	}
}
