// Package trust makes and renews a server's own certificate, and checks pins.
package trust

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/surefoot-go/surefoot/net"
)

// Pin is the SHA-256 of a certificate.
type Pin [32]byte

// ParsePin reads hex in either case, with or without colons. It returns nil for "".
func ParsePin(text string) (*Pin, error) {
	if text == "" {
		return nil, nil
	}
	raw, err := hex.DecodeString(strings.ReplaceAll(strings.TrimSpace(text), ":", ""))
	if err != nil || len(raw) != len(Pin{}) {
		return nil, fmt.Errorf("the pin %.100q is not 64 hex digits", text)
	}
	return (*Pin)(raw), nil
}

func (p Pin) String() string { return hex.EncodeToString(p[:]) }

// Check accepts a chain whose first certificate has the same key as the pinned
// one, which must be somewhere in the chain. That lets a pin outlive renewals;
// the TLS handshake proves that the server holds the key.
func (p Pin) Check(chain [][]byte, sum func([]byte) Pin) error {
	for _, certificate := range chain {
		if sum(certificate) != p {
			continue
		}
		if key := publicKey(certificate); key != nil && bytes.Equal(key, publicKey(chain[0])) {
			return nil
		}
	}
	return fmt.Errorf("%w %s; if the server has restarted, get its new address", net.ErrWrongPin, p)
}

// publicKey returns the contents of a certificate's subjectPublicKeyInfo (RFC
// 5280, 4.1), or nil. crypto/x509 is too large for a page.
func publicKey(certificate []byte) []byte {
	const versionTag = 0xa0
	body, _ := element(certificate)
	fields, _ := element(body)
	if len(fields) > 0 && fields[0] == versionTag {
		_, fields = element(fields)
	}
	for range 5 { // serial number, algorithm, issuer, validity, subject
		_, fields = element(fields)
	}
	key, _ := element(fields)
	return key
}

// element splits off the contents of the first DER element. Both results are
// nil if it is malformed.
func element(der []byte) (contents, rest []byte) {
	if len(der) < 2 || der[0]&0x1f == 0x1f {
		return nil, nil
	}
	size, der := int(der[1]), der[2:]
	if size >= 0x80 {
		digits := size - 0x80
		if digits == 0 || digits > 3 || digits > len(der) {
			return nil, nil
		}
		size = 0
		for _, digit := range der[:digits] {
			size = size<<8 | int(digit)
		}
		der = der[digits:]
	}
	if size > len(der) {
		return nil, nil
	}
	return der[:size], der[size:]
}
