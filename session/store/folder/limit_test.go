//go:build linux || darwin

package folder_test

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/session/store"
)

func TestRunningOutOfFileDescriptorsIsNotDamage(t *testing.T) {
	s := open(t, t.TempDir())
	_, err := s.Write(t.Context(), []store.Record{{Player: "ada", State: store.Free, Character: []byte("knight")}})
	require.NoError(t, err)

	var usual syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &usual))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: usual.Max}))
	records, err := s.Read(t.Context(), []string{"ada"})
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &usual))
	assert.ErrorIs(t, err, syscall.EMFILE)
	assert.Empty(t, records)
}
