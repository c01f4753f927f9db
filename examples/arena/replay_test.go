package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// oldMatch is two bots' play on the arena of v0.1.0, whose own replay gave
// "251 ticks (4.218s) bit for bit: 2 joins".
const oldMatch = "testdata/v0.1.0.rec"

func TestARecordingOfAnotherReleaseIsReadAndNotRun(t *testing.T) {
	code, stdout, stderr := arena("replay", oldMatch)
	require.Zero(t, code, stderr)
	assert.Contains(t, stdout, "was not run: the arena of Surefoot v0.1.0 runs it")
	assert.Contains(t, stdout, "251 ticks (4.218s): 2 connections")
	assert.Empty(t, stderr)
}

func TestAnOldRecordingsFaultsAreStillFound(t *testing.T) {
	file, err := os.ReadFile(oldMatch)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "match.rec")

	require.NoError(t, os.WriteFile(path, file[:len(file)-100], 0o600))
	code, stdout, stderr := arena("replay", path)
	require.Zero(t, code, stderr)
	assert.Regexp(t, `Read \d+ ticks.*\nThe recording is cut off there`, stdout)

	file[len(file)-100] ^= 1
	require.NoError(t, os.WriteFile(path, file, 0o600))
	code, _, stderr = arena("replay", path)
	assert.Equal(t, 1, code)
	assert.Contains(t, stderr, "damaged")
}
