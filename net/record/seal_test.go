package record_test

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/surefoot-go/surefoot/net/record"
)

// homeVariables are those from which os.UserConfigDir takes its folder, on any system.
var homeVariables = []string{"XDG_CONFIG_HOME", "HOME", "AppData"}

func setHome(t *testing.T, dir string) {
	for _, name := range homeVariables {
		t.Setenv(name, dir)
	}
}

// inflateBlocks returns all that can be read from a file without a key.
func inflateBlocks(file []byte) (text []byte) {
	for rest := file[fileHead:]; len(rest) > 0; {
		end := 13 + binary.LittleEndian.Uint32(rest[1:])
		body, _ := io.ReadAll(flate.NewReader(bytes.NewReader(rest[13:end])))
		text, rest = append(append(text, body...), rest[:end]...), rest[end:]
	}
	return text
}

func recordNote(file io.Writer, config record.Config) error {
	recorder, err := record.NewRecorder(nil, file, config)
	if err != nil {
		return err
	}
	recorder.Note([]byte("a note"))
	_ = recorder.Tick(ms, func(time.Duration) error { return nil })
	return recorder.Close()
}

func requireNote(t *testing.T, file io.Reader, keys ...[]byte) {
	t.Helper()
	player, err := record.NewPlayer(file, keys...)
	require.NoError(t, err)
	require.Equal(t, [][]byte{[]byte("a note")}, player.Notes())
}

func TestOnlyTheOwnerOfARecordingCanReadIt(t *testing.T) {
	old, err := os.ReadFile("testdata/v2.rec")
	require.NoError(t, err)
	file, _ := recordToy(t)
	for _, secret := range []string{"192.0.2.1", "2001:db8", "hello", "early", "broken"} {
		require.True(t, bytes.Contains(inflateBlocks(old), []byte(secret)), "the search finds %q in a file of version 2", secret)
		assert.False(t, bytes.Contains(inflateBlocks(file), []byte(secret)), secret)
	}
	assert.Equal(t, "toy", string(open(t, file).Header()))

	setHome(t, t.TempDir())
	_, err = record.NewPlayer(bytes.NewReader(file))
	assert.ErrorIs(t, err, record.ErrSealed)
	assert.ErrorContains(t, err, "recording.key")
}

func TestAGivenKeyIsNeededAndNoneIsStored(t *testing.T) {
	home := t.TempDir()
	setHome(t, home)
	key, other := []byte("0123456789abcdef"), []byte("fedcba9876543210")
	var file, second bytes.Buffer
	require.NoError(t, recordNote(&file, record.Config{Key: key}))
	require.NoError(t, recordNote(&second, record.Config{Key: key}))
	assert.NotEqual(t, file.Bytes(), second.Bytes(), "each recording has its own cipher key")

	_, err := record.NewReader(bytes.NewReader(file.Bytes()), other)
	assert.ErrorIs(t, err, record.ErrSealed)
	requireNote(t, &file, other, key)
	assert.ErrorContains(t, recordNote(io.Discard, record.Config{Key: key[:15]}), "Key has 15 bytes")
	stored, err := os.ReadDir(home)
	require.NoError(t, err)
	assert.Empty(t, stored)
}

func TestServersThatStartTogetherShareOnePrivateKey(t *testing.T) {
	setHome(t, t.TempDir())
	var files [8]bytes.Buffer
	var servers sync.WaitGroup
	for i := range files {
		servers.Go(func() { assert.NoError(t, recordNote(&files[i], record.Config{})) })
	}
	servers.Wait()
	for i := range files {
		requireNote(t, &files[i])
	}
	dir, err := os.UserConfigDir()
	require.NoError(t, err)
	info, err := os.Stat(filepath.Join(dir, "surefoot", "recording.key"))
	require.NoError(t, err)
	assert.True(t, runtime.GOOS == "windows" || info.Mode().Perm() == 0o600, info.Mode())
}

func TestWithNoHomeTheKeyGoesBesideTheRecording(t *testing.T) {
	setHome(t, "")
	assert.ErrorContains(t, recordNote(io.Discard, record.Config{}), "set Config.Key")

	file, err := os.Create(filepath.Join(t.TempDir(), "match.rec"))
	require.NoError(t, err)
	defer file.Close()
	require.NoError(t, recordNote(file, record.Config{}))
	assert.FileExists(t, file.Name()+".key")
	_, err = file.Seek(0, io.SeekStart)
	require.NoError(t, err)
	requireNote(t, file)
}

func TestAKeyIsTheSameHoweverItsFileIsSaved(t *testing.T) {
	const want = "0123456789abcdef"
	for _, saving := range []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		saved, err := saving.NewEncoder().Bytes([]byte(want + "\r\n"))
		require.NoError(t, err)
		path := filepath.Join(t.TempDir(), "match.key")
		require.NoError(t, os.WriteFile(path, saved, 0o600))
		key, err := record.ReadKey(path)
		require.NoError(t, err)
		assert.Equal(t, want, string(key), saving)
	}
}

func TestVersion3StillPlays(t *testing.T) {
	file, err := os.ReadFile("testdata/v3.rec")
	require.NoError(t, err)
	key, err := record.ReadKey("testdata/v3.rec.key")
	require.NoError(t, err)
	server, err := playToy(bytes.NewReader(file), key)
	require.NoError(t, err)
	assert.Equal(t, toyStory, server.heard)
}
