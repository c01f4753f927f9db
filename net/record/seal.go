package record

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
)

// A seal block holds a salt, and then a value by which a reader recognises the key.
const (
	saltSize   = 32
	checkSize  = 16
	cipherSize = 32
)

// ErrSealed is wrapped by the error for a recording whose key was not found.
var ErrSealed = errors.New("record: the recording is encrypted with a key that is not here")

// seal encrypts the blocks of ticks of one recording. Each recording has its own
// cipher key, so the count of blocks can be the nonce.
type seal struct {
	// block is the body of the recording's seal block.
	block  []byte
	cipher cipher.AEAD
	blocks uint64
	nonce  [12]byte
}

func newSeal(key []byte) (*seal, error) {
	salt := make([]byte, saltSize)
	_, _ = rand.Read(salt) // it never fails
	return deriveSeal(key, salt)
}

func deriveSeal(key, salt []byte) (*seal, error) {
	derived, err := hkdf.Key(sha256.New, key, salt, "surefoot recording", cipherSize+checkSize)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived[:cipherSize])
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCM(block)
	return &seal{block: append(bytes.Clone(salt), derived[cipherSize:]...), cipher: aead}, err
}

// findSeal returns the seal of the first key that fits a seal block. It tries the
// keys that are given, and then the keys in the files at paths.
func findSeal(block []byte, given [][]byte, paths []string) (*seal, error) {
	keys := given[:len(given):len(given)]
	for _, path := range paths {
		if key, err := ReadKey(path); err == nil {
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		if s, err := deriveSeal(key, block[:saltSize]); err == nil && bytes.Equal(s.block, block) {
			return s, nil
		}
	}
	return nil, fmt.Errorf("%w: tried %d given, and looked in [%s]", ErrSealed, len(given), strings.Join(paths, ", "))
}

func (s *seal) nextNonce() []byte {
	binary.LittleEndian.PutUint64(s.nonce[:], s.blocks)
	s.blocks++
	return s.nonce[:]
}

// encrypt replaces the bytes of a buffer from start on.
func (s *seal) encrypt(buffer *bytes.Buffer, start int) {
	buffer.Grow(s.cipher.Overhead())
	plain := buffer.Bytes()[start:]
	sealed := s.cipher.Seal(plain[:0], s.nextNonce(), plain, nil)
	buffer.Write(sealed[len(plain):])
}

// decrypt replaces all the bytes of a buffer.
func (s *seal) decrypt(buffer *bytes.Buffer) error {
	plain, err := s.cipher.Open(buffer.Bytes()[:0], s.nextNonce(), buffer.Bytes(), nil)
	buffer.Truncate(len(plain))
	return err
}
