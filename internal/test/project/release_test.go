package project

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net/record"
)

// A recording is run only by the release that it names. With a new protocol
// under an old name, old recordings would be run and reported as divergent.
func TestANewProtocolIsANewRelease(t *testing.T) {
	protocols := map[string]int{"v0.1.0": 1, "v0.2.0": 2, "v0.3.0": 3}
	assert.Equal(t, protocols[record.CurrentRelease()], wire.Version)
}
