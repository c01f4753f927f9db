package project

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net/record"
)

// A recording is run only by the release that it names. With a new protocol
// under an old name, old recordings would be run and reported as divergent.
func TestANewProtocolIsANewRelease(t *testing.T) {
	protocols := map[string]int{"v0.1.0": 1, "v0.2.0": 2}
	assert.Equal(t, protocols[record.CurrentRelease()], wire.Version)
}

// An edit could hide a break. For a later release, add a folder.
func TestTheProgramOfV010IsUnedited(t *testing.T) {
	assert.Equal(t, "78915fef5493617f85d488355d715f70669af24f3ced1c6640e926b93a74ec30", fmt.Sprintf("%x", sha256.Sum256([]byte(readAll(t, "internal/compat/v010/*.go")))))
}
