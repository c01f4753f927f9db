package project

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Package systems is the API and a frame's systems. Their work belongs in internal packages.
func TestSystemsStaysSmall(t *testing.T) {
	paths, err := filepath.Glob(root + "/systems/*.go")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	lines := 0
	var unsafeFiles []string
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		source := read(t, path)
		lines += strings.Count(source, "\n")
		if strings.Contains(source, `"unsafe"`) {
			unsafeFiles = append(unsafeFiles, path)
		}
	}
	assert.LessOrEqual(t, lines, 3500, "lines outside tests")
	assert.LessOrEqual(t, len(unsafeFiles), 4, "files that import unsafe: %v", unsafeFiles)
}
