package game

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxNameLength is the most characters in a name.
const MaxNameLength = 16

const maxNameBytes = 48

// Name is a player's name as UTF-8, padded with zeros, since a replicated
// component holds no strings. Each number costs a client time in every frame,
// so it has four bytes to one.
type Name [maxNameBytes / 4]uint32

// ParseName checks a name, and trims the spaces around it. It refuses anything
// that could steer a terminal or reorder the text beside it.
func ParseName(text string) (name Name, err error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if !utf8.ValidString(text) {
		return name, errors.New("the name is not UTF-8")
	}
	if n := utf8.RuneCountInString(text); n > MaxNameLength {
		return name, fmt.Errorf("the name has %d characters, and the most is %d", n, MaxNameLength)
	}
	if len(text) > maxNameBytes {
		return name, fmt.Errorf("the name takes %d bytes, and the most is %d", len(text), maxNameBytes)
	}
	for _, r := range text {
		if !showable(r) {
			return name, fmt.Errorf("the name has %U, a control or formatting character", r)
		}
	}
	for i := range len(text) {
		name[i/4] |= uint32(text[i]) << (i % 4 * 8)
	}
	return name, nil
}

// showable lets in the two joiners, which Persian, Indic scripts and emoji need.
func showable(r rune) bool { return unicode.IsGraphic(r) || r == '\u200c' || r == '\u200d' }

// String returns the name. It is safe to print, whatever a server has sent.
func (n Name) String() string {
	text := make([]byte, 0, maxNameBytes)
	for _, word := range n {
		text = binary.LittleEndian.AppendUint32(text, word)
	}
	return Printable(string(bytes.TrimRight(text, "\x00")))
}

// Printable replaces every control or formatting character in a peer's text with U+FFFD.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if showable(r) {
			return r
		}
		return utf8.RuneError
	}, text)
}

const playerPrefix, botPrefix = "player:", "bot:"

// Token returns the systems.Client.Token with which a person joins. The server
// names one who gives no name, and refuses a name that ParseName does.
func Token(name string) string { return playerPrefix + name }

// BotToken is Token for a bot.
func BotToken(name string) string { return botPrefix + name }

// ParseToken reads a join token. One with neither prefix is a person's name.
func ParseToken(token string) (name Name, bot bool, err error) {
	text, bot := strings.CutPrefix(token, botPrefix)
	if !bot {
		text = strings.TrimPrefix(token, playerPrefix)
	}
	name, err = ParseName(text)
	return name, bot, err
}
