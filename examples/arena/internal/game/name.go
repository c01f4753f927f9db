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

// The refusals are for players, who do not think in bytes or code points.
var (
	errNameGarbled = errors.New("the name has a character that cannot be read: type it afresh")
	errNameTooLong = fmt.Errorf("the name is too long: there is room for %d letters, or fewer emoji", MaxNameLength)
	errNameHidden  = errors.New("the name has an invisible character in it: type it rather than paste it")
	errNameBlank   = errors.New("the name would be invisible: give it a letter, a digit or a symbol")
)

// ParseName checks a name, and trims the spaces around it. It refuses one that
// cannot be seen, and anything that could steer a terminal or reorder the text
// beside it. An empty name is no error.
func ParseName(text string) (name Name, err error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	switch {
	case !utf8.ValidString(text):
		return name, errNameGarbled
	case len(text) > maxNameBytes || utf8.RuneCountInString(text) > MaxNameLength:
		return name, errNameTooLong
	case text != "" && !strings.ContainsFunc(text, hasShape):
		return name, errNameBlank
	case strings.ContainsFunc(text, hidden):
		return name, errNameHidden
	}
	for i := range len(text) {
		name[i/4] |= uint32(text[i]) << (i % 4 * 8)
	}
	return name, nil
}

// blanks are drawn as nothing, though Unicode files them as symbols or marks: the
// empty Braille cell, the object placeholder, two Egyptian blanks, the Khitan
// filler and the null notehead.
const blanks = "\u2800\ufffc\U00013441\U00013442\U00016fe4\U0001d159"

func hidden(r rune) bool {
	return !showable(r) || unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r) || strings.ContainsRune(blanks, r)
}

// hasShape is false for spaces, and for marks and joiners, which only alter their neighbours.
func hasShape(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Number, unicode.Punct, unicode.Symbol) && !hidden(r)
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
// names one who gives no name, numbers a name that is taken, and refuses one that
// ParseName does.
func Token(name string) string { return playerPrefix + name }

// BotToken is Token for a bot.
func BotToken(name string) string { return botPrefix + name }

// ParseToken reads a join token. A token with neither prefix is a person's name.
func ParseToken(token string) (name Name, bot bool, err error) {
	text, bot := strings.CutPrefix(token, botPrefix)
	if !bot {
		text = strings.TrimPrefix(token, playerPrefix)
	}
	name, err = ParseName(text)
	return name, bot, err
}
