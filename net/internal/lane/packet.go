package lane

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"fmt"

	"github.com/surefoot-go/surefoot/net"
)

// kind is a packet's first byte. One of QUIC's always has its second bit set.
type kind uint8

const (
	kindData kind = iota + 1
	kindProbe
	// kindChallenge is a probe of an address that the lane has not been using.
	kindChallenge
	kindAnswer
)

const (
	// A header is the kind, the lane's id and the packet's counter.
	headerSize = 1 + 4 + 4
	tagSize    = 16
	maxPacket  = headerSize + net.MaxDatagram + tagSize

	keySize   = 16
	nonceSize = 12
	// SecretSize is how many bytes a lane needs of its connection: a key and a nonce base for each direction.
	SecretSize = 2 * (keySize + nonceSize)
	// maxCounter is how many packets of this size one AES-GCM key may seal (RFC 9001, appendix B.1.1).
	maxCounter = 1 << 28
	// windowSize is how far behind the newest a packet may be.
	windowSize = 256
)

// idOf returns the lane that a packet claims to be of. It reports false for one of QUIC's.
func idOf(packet []byte) (id uint32, ok bool) {
	if len(packet) < headerSize+tagSize || len(packet) > maxPacket || kind(packet[0]) < kindData || kind(packet[0]) > kindAnswer {
		return 0, false
	}
	return binary.BigEndian.Uint32(packet[1:]), true
}

// direction is the key of the packets that go one way.
type direction struct {
	aead  cipher.AEAD
	base  [nonceSize]byte
	nonce [nonceSize]byte
}

func newDirection(secret []byte) (direction, error) {
	block, err := aes.NewCipher(secret[:keySize])
	if err != nil {
		return direction{}, fmt.Errorf("making the lane's key: %w", err)
	}
	aead, err := cipher.NewGCM(block)
	if err != nil {
		return direction{}, fmt.Errorf("making the lane's key: %w", err)
	}
	return direction{aead: aead, base: [nonceSize]byte(secret[keySize:])}, nil
}

// nonceOf lasts until the next.
func (d *direction) nonceOf(counter uint32) []byte {
	const at = nonceSize - 4
	d.nonce = d.base
	binary.BigEndian.PutUint32(d.nonce[at:], binary.BigEndian.Uint32(d.base[at:])^counter)
	return d.nonce[:]
}

// seal makes a packet in buffer.
func (d *direction) seal(buffer []byte, k kind, id, counter uint32, payload []byte) []byte {
	header := append(buffer[:0], byte(k))
	header = binary.BigEndian.AppendUint32(header, id)
	header = binary.BigEndian.AppendUint32(header, counter)
	return d.aead.Seal(header, d.nonceOf(counter), payload, header)
}

func counterOf(packet []byte) uint32 { return binary.BigEndian.Uint32(packet[5:]) }

// open decrypts a packet in place, and reports whether it is authentic.
func (d *direction) open(packet []byte) ([]byte, bool) {
	header, sealed := packet[:headerSize], packet[headerSize:]
	payload, err := d.aead.Open(sealed[:0], d.nonceOf(counterOf(packet)), sealed, header)
	return payload, err == nil
}

// window remembers which recent counters have been seen. They start at 1.
type window struct {
	newest uint32
	seen   [windowSize / 64]uint64
}

func (w *window) bit(counter uint32) (word *uint64, mask uint64) {
	return &w.seen[counter%windowSize/64], 1 << (counter % 64)
}

func (w *window) isNew(counter uint32) bool {
	word, mask := w.bit(counter)
	return counter > w.newest || w.newest-counter < windowSize && *word&mask == 0
}

// mark notes the counter of an authentic packet that isNew.
func (w *window) mark(counter uint32) {
	for skipped := counter; skipped > w.newest && counter-skipped < windowSize; skipped-- {
		word, mask := w.bit(skipped)
		*word &^= mask
	}
	w.newest = max(w.newest, counter)
	word, mask := w.bit(counter)
	*word |= mask
}
