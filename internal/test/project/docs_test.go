package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func pages(t *testing.T) []string {
	paths, err := filepath.Glob(root + "/docs/*.md")
	require.NoError(t, err)
	return append(paths, root+"/README.md", root+"/CHANGELOG.md")
}

// A block that follows <!-- from PATH --> must be a part of that compiled file.
var quotation = regexp.MustCompile("(?s)<!-- from (\\S+) -->\n```go\n(.*?)```")

func TestQuotedCodeIsTheRealCode(t *testing.T) {
	unindent := func(code string) string { return strings.ReplaceAll(code, "\t", "") }
	for _, page := range pages(t) {
		for _, match := range quotation.FindAllStringSubmatch(read(t, page), -1) {
			assert.Contains(t, unindent(read(t, filepath.Join(root, match[1]))), unindent(match[2]), "in %s", page)
		}
	}
}

var (
	goBlock = regexp.MustCompile("(?s)```go\n(.*?)```")
	spaces  = regexp.MustCompile(`[ \t]*\n[ \t]*|[ \t]+`)
)

// The manual's programs are the check of compatibility, so none may exist only on a page.
func TestEveryBlockOfGoIsCompiled(t *testing.T) {
	plain := func(code string) string { return spaces.ReplaceAllString(code, " ") }
	var compiled strings.Builder
	require.NoError(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") {
			compiled.WriteString(plain(read(t, path)))
		}
		return err
	}))
	for _, page := range pages(t) {
		for _, block := range goBlock.FindAllStringSubmatch(read(t, page), -1) {
			for paragraph := range strings.SplitSeq(block[1], "\n\n") {
				found := strings.Contains(compiled.String(), strings.TrimSpace(plain(paragraph)))
				assert.True(t, found, "%s has code that is in no compiled file; add it to internal/test/manual:\n%s", page, paragraph)
			}
		}
	}
}

func TestTheReadmeHasTheWholeSmallestGame(t *testing.T) {
	game := read(t, root+"/examples/hello/main.go")
	assert.Contains(t, read(t, root+"/README.md"), game)
}

var (
	link        = regexp.MustCompile(`\]\(([\w./-]*)(#[\w-]*)?\)`)
	code        = regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// anchors returns the fragment by which GitHub links to each heading of a page.
func anchors(t *testing.T, page string) (all []string) {
	t.Helper()
	for _, match := range heading.FindAllStringSubmatch(read(t, page), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		all = append(all, "#"+strings.ReplaceAll(words, " ", "-"))
	}
	return all
}

func TestLinksLeadSomewhereAndTheReadmeListsEveryPage(t *testing.T) {
	readme := read(t, root+"/README.md")
	for _, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(read(t, page), ""), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			_, err := os.Stat(target)
			if assert.NoError(t, err, "in %s", page) && anchor != "" {
				assert.Contains(t, anchors(t, target), anchor, "%s links to a heading that %s lacks", page, target)
			}
		}
		if name := filepath.Base(page); filepath.Base(filepath.Dir(page)) == "docs" {
			assert.Contains(t, readme, "(docs/"+name+")")
		}
	}
}

func TestEveryPublicPackageHasADocAndAnExample(t *testing.T) {
	for _, line := range goList(t, "", "-f", `{{.ImportPath}}|{{.Dir}}`, "./...") {
		path, dir, _ := strings.Cut(line, "|")
		if strings.Contains(path+"/", "/internal/") || strings.Contains(path, "/examples/") {
			continue
		}
		assert.FileExists(t, filepath.Join(dir, "doc.go"))
		tests, err := filepath.Glob(filepath.Join(dir, "*_test.go"))
		require.NoError(t, err)
		found := false
		for _, test := range tests {
			found = found || strings.Contains(read(t, test), "// Output:")
		}
		assert.True(t, found, "%s has no runnable Example", path)
	}
}
