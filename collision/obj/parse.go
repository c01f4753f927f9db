package obj

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/internal/files/load"
)

func (m *model) parse(text []byte) error {
	s := newScanner(text)
	// A skipped statement never swallows the next line: a name that ends in a
	// backslash would cost a vertex, and shift every index after it.
	skipping := false
	for len(s.text) > 0 {
		line := s.nextLine()
		number := s.line
		keyword, rest := cutWord(line)
		continued := skipping
		skipping = false
		var err error
		switch {
		case len(keyword) == 0:
		case isKeyword(keyword, "v"):
			err = m.addVertex(s.join(rest))
		case isKeyword(keyword, "f"), isKeyword(keyword, "fo"):
			err = m.addFace(s.join(rest), number)
		case isKeyword(keyword, "usemtl"):
			m.useMaterial(materialName(s.join(rest)))
		case isKeyword(keyword, "surf"):
			err = fmt.Errorf("free-form (NURBS) surface: %w: export the level as polygons", errors.ErrUnsupported)
		case continued || looksLikeKeyword(keyword):
			skipping = continues(line)
		default:
			err = fmt.Errorf("%.40q is not an OBJ statement", keyword)
		}
		if err != nil {
			return &LineError{Line: number, Err: err}
		}
	}
	return nil
}

// isKeyword compares word with a lower-case keyword, in any letter case.
func isKeyword(word []byte, keyword string) bool {
	if len(word) != len(keyword) {
		return false
	}
	for i, c := range word {
		if c|0x20 != keyword[i] {
			return false
		}
	}
	return true
}

// looksLikeKeyword admits the statements that tools invent, but not a mangled
// vertex or face such as "v1.0" or "f,1,2,3".
func looksLikeKeyword(word []byte) bool {
	for i, c := range word {
		if !isLetter(c) && (i == 0 || c != '_' && (i == 1 || !isDigit(c))) {
			return false
		}
	}
	return true
}

func (m *model) addVertex(line []byte) error {
	var p mgl64.Vec3
	count := 0
	for word, rest := cutWord(line); len(word) > 0; word, rest = cutWord(rest) {
		x, err := strconv.ParseFloat(string(word), 64)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			if bytes.IndexByte(word, ',') >= 0 {
				return fmt.Errorf("%.40q has a comma: write a decimal point, and spaces between numbers", word)
			}
			return fmt.Errorf("%.40q is not a number", word)
		}
		if count < len(p) { // a weight or a colour may follow
			// Microsoft's C library prints NaN as 1.#QNAN, which is not 1 and a comment.
			if word[len(word)-1] == '.' && len(rest) > 1 && rest[0] == '#' && isLetter(rest[1]) {
				suffix, _ := cutWord(rest[1:])
				return fmt.Errorf("coordinate %.40q is not finite", string(word)+"#"+string(suffix))
			}
			if math.IsNaN(x) || math.IsInf(x, 0) {
				return fmt.Errorf("coordinate %.40q is not finite", word)
			}
			p[count] = x
		}
		count++
	}
	if count < len(p) {
		return fmt.Errorf("a vertex needs 3 coordinates, but this has %d", count)
	}
	if limit := 3 * m.options.MaxTriangles; len(m.vertices) == limit {
		return load.TooLarge("more than %d vertices (3 times FileOptions.MaxTriangles)", limit)
	}
	p, err := load.Place(&m.options, p)
	m.vertices = push(m.vertices, p)
	return err
}

func (m *model) addFace(line []byte, number int) error {
	count := 0
	for word, rest := cutWord(line); len(word) > 0; word, rest = cutWord(rest) {
		index, ok := vertexIndex(word)
		switch {
		case !ok:
			return fmt.Errorf("%.40q is not a face corner such as 7, 7/2, 7//3 or 7/2/3", word)
		case index == 0:
			return errors.New("vertex index 0: indices start at 1")
		case index > math.MaxInt32 || index < -int64(len(m.vertices)):
			return fmt.Errorf("vertex index %.40q is out of range: %d vertices come before it", word, len(m.vertices))
		case count == maxCorners:
			return load.TooLarge("a face has more than %d corners", maxCorners)
		case index < 0:
			index += int64(len(m.vertices)) + 1
		}
		m.corners = push(m.corners, int32(index-1))
		count++
	}
	if count < 3 {
		return fmt.Errorf("a face needs 3 corners, but this has %d", count)
	}
	if m.triangles += count - 2; m.triangles > m.options.MaxTriangles {
		return load.TooManyTriangles(&m.options)
	}
	m.faces = push(m.faces, face{line: number, corners: count})
	return nil
}

// vertexIndex reads the v of v, v/vt, v//vn or v/vt/vn. A huge one stays huge.
func vertexIndex(word []byte) (index int64, ok bool) {
	negative := word[0] == '-'
	if negative || word[0] == '+' {
		word = word[1:]
	}
	digits := 0
	for ; digits < len(word) && isDigit(word[digits]); digits++ {
		index = min(index*10+int64(word[digits]-'0'), math.MaxInt32+1)
	}
	for i, c := range word[digits:] {
		if c != '/' && (i == 0 || c != '-' && c != '+' && !isDigit(c)) {
			return 0, false
		}
	}
	if negative {
		index = -index
	}
	return index, digits > 0
}

// materialName keeps a # that starts the name, touches it or precedes a digit,
// since 3ds Max names materials like "Material #25".
func materialName(line []byte) string {
	line = bytes.Trim(line, " \t\x00")
	if bytes.HasPrefix(line, []byte("# ")) {
		return ""
	}
	for i := 1; i < len(line); i++ {
		if line[i] == '#' && isSpace(line[i-1]) && (i+1 == len(line) || !isDigit(line[i+1])) {
			line = bytes.TrimRight(line[:i], " \t")
		}
	}
	if len(line) >= 2 && line[0] == '"' && line[len(line)-1] == '"' {
		line = line[1 : len(line)-1]
	}
	if utf8.Valid(line) {
		return string(line)
	}
	latin1 := make([]rune, len(line))
	for i, c := range line {
		latin1[i] = rune(c)
	}
	return string(latin1)
}
