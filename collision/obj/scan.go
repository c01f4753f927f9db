package obj

import "bytes"

// scanner splits text into lines.
type scanner struct {
	text   []byte
	line   int
	joined []byte
}

func newScanner(text []byte) *scanner {
	for _, swap := range [][2]string{
		{"\r\r\n", "\n"}, // CRLF written in text mode
		{"\r\n", "\n"},
		{"\r", "\n"},
		{"\u00a0", " "}, // no-break spaces come with text copied from a page
		{"\ufeff", ""},  // files joined end to end
	} {
		if bytes.Contains(text, []byte(swap[0])) {
			text = bytes.ReplaceAll(text, []byte(swap[0]), []byte(swap[1]))
		}
	}
	return &scanner{text: text}
}

func (s *scanner) nextLine() []byte {
	line := s.text
	s.text = nil
	if end := bytes.IndexByte(line, '\n'); end >= 0 {
		line, s.text = line[:end], line[end+1:]
	}
	s.line++
	for len(line) > 0 && isSpace(line[len(line)-1]) {
		line = line[:len(line)-1]
	}
	return line
}

// join returns line together with the lines that continue it.
func (s *scanner) join(line []byte) []byte {
	if !continues(line) {
		return line
	}
	s.joined = s.joined[:0]
	for continues(line) {
		s.joined = append(append(s.joined, line[:len(line)-1]...), ' ')
		line = s.nextLine()
	}
	s.joined = append(s.joined, line...)
	return s.joined
}

// continues is false for a comment, which may well end in a Windows folder.
func continues(line []byte) bool {
	return len(line) > 0 && line[len(line)-1] == '\\' && bytes.IndexByte(line, '#') < 0
}

// cutWord returns the first word of line, which is empty at the end of the line
// or at a comment, and what follows it.
func cutWord(line []byte) (word, rest []byte) {
	start := 0
	for start < len(line) && isSpace(line[start]) {
		start++
	}
	end := start
	for end < len(line) && (line[end] > '#' || line[end] != '#' && !isSpace(line[end])) {
		end++
	}
	return line[start:end], line[end:]
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\f' || c == '\v' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
