package folder_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/session/store/folder"
	"github.com/surefoot-go/surefoot/session/store/storetest"
)

func open(t *testing.T, path string) store.Store {
	s, err := folder.Open(path)
	require.NoError(t, err)
	return s
}

func TestItConforms(t *testing.T) {
	storetest.Run(t, func(t *testing.T) func() store.Store {
		path := filepath.Join(t.TempDir(), "new", "characters")
		return func() store.Store { return open(t, path) }
	})
}

func TestADamagedFileIsNamedAndKept(t *testing.T) {
	path := t.TempDir()
	s := open(t, path)
	_, err := s.Write(t.Context(), []store.Record{{Player: "ada", State: store.Free, Character: []byte("knight")}})
	require.NoError(t, err)
	files, _ := filepath.Glob(filepath.Join(path, "ada-*"))
	require.Len(t, files, 1)
	whole, err := os.ReadFile(files[0])
	require.NoError(t, err)

	for i := range whole {
		flipped := append([]byte(nil), whole...)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{whole[:i], flipped} {
			require.NoError(t, os.WriteFile(files[0], damaged, 0o600))
			records, err := s.Read(t.Context(), []string{"ada"})
			require.NoError(t, err)
			require.Contains(t, records[0].Damage, files[0])
		}
	}
	before, _ := os.ReadFile(files[0])
	for version := range uint64(2) {
		written, err := s.Write(t.Context(), []store.Record{{Player: "ada", Version: version}})
		require.NoError(t, err)
		assert.Equal(t, []bool{false}, written)
	}
	after, _ := os.ReadFile(files[0])
	assert.Equal(t, before, after)
	drafts, _ := filepath.Glob(filepath.Join(path, "drafts", "*"))
	assert.Empty(t, drafts)
}

func TestAFolderThatIsGoneIsNotAnEmptyStore(t *testing.T) {
	path := filepath.Join(t.TempDir(), "characters")
	s := open(t, path)
	require.NoError(t, os.RemoveAll(path))
	_, err := s.Read(t.Context(), []string{"ada"})
	assert.ErrorContains(t, err, path)
	_, err = s.Write(t.Context(), []store.Record{{Player: "ada"}})
	assert.ErrorContains(t, err, path)
}

func TestFormat1OpensForEver(t *testing.T) {
	const file = `{"Format":1,"Player":"Ada L.","Version":3,"State":"held","Holder":"a:1 x","Written":"2026-01-02T03:04:05Z","Lease":7000000000}` +
		"\nknight\xad\x70\x8e\xe6"
	path := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(path, "ada_l_-ddd52c224a98862bb6fa6be41992f4da.character"), []byte(file), 0o600))
	records, err := open(t, path).Read(t.Context(), []string{"Ada L."})
	require.NoError(t, err)
	assert.Equal(t, []store.Record{{Player: "Ada L.", Version: 3, State: store.Held, Holder: "a:1 x", Character: []byte("knight")}}, records)
}
