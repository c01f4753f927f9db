package project

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	goBlock = regexp.MustCompile("(?s)```go\n(.*?)```")
	indent  = regexp.MustCompile(`(?m)^[ \t]+`)
)

func readAll(t *testing.T, patterns ...string) (text string) {
	for _, pattern := range patterns {
		paths, err := filepath.Glob(filepath.Join(root, pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			text += read(t, path)
		}
	}
	return text
}

func TestTutorialCodeIsCompiledSource(t *testing.T) {
	for page, sources := range map[string][]string{
		"tutorials.md": {"examples/frost/*.go", "examples/dash/*.go"},
		"effects.md":   {"plugins/modifier/example_test.go", "plugins/forced/example_test.go"},
	} {
		source := indent.ReplaceAllString(readAll(t, sources...), "")
		blocks := goBlock.FindAllStringSubmatch(readAll(t, "docs/"+page), -1)
		require.NotEmpty(t, blocks, page)
		for _, block := range blocks {
			assert.True(t, strings.Contains(source, indent.ReplaceAllString(block[1], "")), "%s has code that %v lacks:\n%s", page, sources, block[1])
		}
	}
}
