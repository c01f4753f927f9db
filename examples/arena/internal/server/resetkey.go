package server

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
)

const minResetKey = 16

// ReadResetKey reads a Config.ResetKey from a file.
func ReadResetKey(path string) ([]byte, error) {
	key, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if len(key) < minResetKey {
		return nil, fmt.Errorf("%s has %d bytes, want at least %d", path, len(key), minResetKey)
	}
	return key, nil
}

// DefaultResetKey returns a Config.ResetKey that is kept in the user's cache, where
// it outlives a certificate's renewal. The first is made from privateKey, if there
// is one, so that it also outlives a cache that is lost or cannot be written.
func DefaultResetKey(privateKey []byte, log *slog.Logger) []byte {
	seed := privateKey
	if len(seed) == 0 {
		seed = []byte(rand.Text())
	}
	fresh := sha256.Sum256(append([]byte("arena reset key "), seed...))
	key, err := cachedResetKey(fresh[:])
	if err != nil {
		key = fresh[:]
		log.Info("the reset key cannot be stored, so after a crash clients may have to time out; see -reset-key", "error", err)
	}
	// Machines may share a certificate or a home folder, and must not share this key.
	machine, _ := os.Hostname()
	return append(key, machine...)
}

// cachedResetKey stores fresh, unless a key is there already.
func cachedResetKey(fresh []byte) ([]byte, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(cache, "surefoot", "arena-reset.key")
	if key, err := ReadResetKey(path); err == nil {
		return key, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	_ = os.Remove(path) // a broken key's file would keep its mode
	return fresh, os.WriteFile(path, fresh, 0o600)
}
