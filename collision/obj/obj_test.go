package obj_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"
	"unicode/utf16"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/obj"
)

const (
	vertices = "v 0 0 0\nv 0 0 1.5\nv 2 0 1.5\nv 2 0 0\n"
	square   = vertices + "usemtl thin ice\nf 1 2 3 4\n"
	dart     = "v 0.1 0.2 0.3\nv 2.3 1.1 0.7\nv 0.2 2.9 0.1\nv 1.1 1.3 0.4\nf 1 2 3 4\n"
)

func read(t *testing.T, text string, options collision.FileOptions) collision.Geometry {
	t.Helper()
	g, err := obj.Read(strings.NewReader(text), options)
	require.NoError(t, err)
	return g
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func edit(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(square) }

var spellings = map[string]string{
	"plain":             square,
	"BOM":               "\ufeff" + square,
	"joined files":      "# one\n\ufeff" + square,
	"UTF-16LE":          inUTF16("\ufeff"+square, binary.LittleEndian),
	"UTF-16BE":          inUTF16("\ufeff"+square, binary.BigEndian),
	"UTF-16, no BOM":    inUTF16(square, binary.LittleEndian),
	"CRLF":              edit("\n", "\r\n"),
	"CR":                edit("\n", "\r"),
	"no final newline":  strings.TrimSpace(square),
	"padding":           square + "\x1a\x00\x00",
	"tabs and indents":  edit("v ", "\t v\t", " 3", " \t3", "\n", " \t\n\n"),
	"no-break spaces":   edit(" ", "\u00a0"),
	"capitals":          edit("v", "V", "f", "F", "usemtl", "UseMtl"),
	"comments":          edit("ice\n", "ice # slippery\n", "1.5\n", "1.5#far\n", "4\n", "4 # 5 6\n"),
	"continued":         edit("2 3", "2\\\n3 \\ \r\n", "v 2", "v \\\n2"),
	"backslash at end":  "# C:\\levels\\\n" + edit("v 2", "g C:\\levels\\\nv 2") + "l 1 \\\n 2 \\\n 3\n",
	"corner forms":      edit("1 2 3 4", "1/1 2//1 +3/1/1 4/-1/"),
	"negative indices":  edit("1 2 3 4", "-4 -3/-1 -2//-1 -1") + "v 9 9 9\n",
	"faces first":       "usemtl thin ice\nf 1 2 3 4\n" + vertices,
	"weights, colours":  edit("0 0 0\n", "0 0 0 1.0\n", "1.5\n", "1.5 0.2 0.4 nan\n"),
	"numbers":           edit("1.5", "+.15E+001", "0 0 0", "-0.000 0. 1e-999"),
	"padded material":   edit("ice", "ice\x00\x00"),
	"quoted material":   edit("thin ice", `"thin ice"`),
	"repeated corners":  edit("1 2 3 4", "1 2 3\nf 1 1 2\nf 1 3 4"),
	"other statements":  "mtllib no such.mtl\no a\ng b c\ns off\nvt 0,5 0\nvn nan 1 0\nvp 1\nc_interp on\ncurv2 1\n" + square + "l 1 2\np 1\n",
	"material replaced": edit("usemtl", "usemtl rock\nusemtl") + "usemtl sand\n",
}

func TestSpellingsReadAlike(t *testing.T) {
	want := collision.Geometry{
		{B: mgl64.Vec3{0, 0, 1.5}, C: mgl64.Vec3{2, 0, 1.5}, Material: "thin ice"},
		{B: mgl64.Vec3{2, 0, 1.5}, C: mgl64.Vec3{2, 0, 0}, Material: "thin ice"},
	}
	for name, text := range spellings {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, fmt.Sprint(want), fmt.Sprint(read(t, text, collision.FileOptions{}))) // as text, to tell -0 from 0
		})
	}
}

func TestMaterialNames(t *testing.T) {
	text := vertices + "f 1 2 3\n"
	for _, name := range []string{"Material #25 # note", "#ff0000", "", "Eis🧊", "# none"} {
		text += "usemtl " + name + "\nf 1 2 3\n"
	}
	var got []string
	for _, triangle := range read(t, inUTF16(text, binary.BigEndian), collision.FileOptions{}) {
		got = append(got, triangle.Material)
	}
	assert.Equal(t, []string{"", "Material #25", "#ff0000", "", "Eis🧊", ""}, got)
	assert.Equal(t, "béton", read(t, edit("thin ice", "b\xe9ton"), collision.FileOptions{})[0].Material)
}

func TestConcaveFaceKeepsItsNotch(t *testing.T) {
	g := read(t, "v 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nv 0 0 0\nv 2 0 0\nf 6 5 4 3 2 1", collision.FileOptions{})
	area := 0.0
	for _, f := range g {
		up := f.B.Sub(f.A).Cross(f.C.Sub(f.A))[1]
		assert.Positive(t, up)
		area += up / 2
	}
	assert.InDelta(t, 3, area, 1e-12)
}

func TestScaleAndZUp(t *testing.T) {
	g := read(t, "v 100 200 300\nv 0 0 0\nv 0 100 0\nf 1 2 3", collision.FileOptions{Scale: 0.01, ZUp: true})
	assert.Equal(t, "[{[1 3 -2] [0 0 0] [0 0 -1] }]", fmt.Sprint(g))
}

var faults = map[string]string{
	"v 1,5 0 0":                  `"1,5" has a comma`,
	"v 1 NaN 0":                  `coordinate "NaN" is not finite`,
	"v 1 0 1e999":                `coordinate "1e999" is not finite`,
	"v 1 0 -1.#IND00":            `coordinate "-1.#IND00" is not finite`,
	"v 1 0 1e30":                 "from the origin",
	"v 1 2":                      "needs 3 coordinates, but this has 2",
	"v 1 2 3 v 4 5 6":            `"v" is not a number`,
	"v1.0 2 3":                   `"v1.0" is not an OBJ statement`,
	"<html>\x1b":                 `"<html>\x1b" is not an OBJ statement`,
	"f 0 1 2":                    "indices start at 1",
	"f 1 2 \\\n5":                "index 5 is out of range: the file has 4 vertices",
	"f 1 2 -5":                   `index "-5" is out of range`,
	"f 1 2 18446744073709551617": "out of range",
	"f 1 2 3.0":                  `"3.0" is not a face corner`,
	"f 1 2 /3":                   `"/3" is not a face corner`,
	"f 1 2":                      "needs 3 corners, but this has 2",
	"surf 0 1 0 1 1 2 3 4":       "NURBS",
}

func TestFaultsNameFileLineAndCause(t *testing.T) {
	for line, cause := range faults {
		files := fstest.MapFS{"maps/a.obj": {Data: []byte(edit("\n", "\r\n") + line + "\nf 1 2 3")}}
		g, err := obj.Load(files, "maps/a.obj", collision.FileOptions{})
		assert.Nil(t, g)
		assert.ErrorContains(t, err, "maps/a.obj: line 7: ", line)
		assert.ErrorContains(t, err, cause)
		at, ok := errors.AsType[*obj.LineError](err)
		require.True(t, ok, line)
		assert.Equal(t, 7, at.Line)
	}
}

func TestWholeFileErrors(t *testing.T) {
	for _, c := range []struct {
		text    string
		options collision.FileOptions
		want    string
	}{
		{"", collision.FileOptions{}, "no faces"},
		{vertices + "l 1 2", collision.FileOptions{}, "no faces: the file has 4 vertices"},
		{vertices + "f 1 1 1", collision.FileOptions{}, "no faces with three different corners"},
		{"version https://git-lfs.github.com/spec/v1\n", collision.FileOptions{}, "Git LFS"},
		{square, collision.FileOptions{Scale: -1}, "FileOptions.Scale is -1"},
		{square, collision.FileOptions{Scale: math.NaN()}, "FileOptions.Scale is NaN"},
		{square, collision.FileOptions{MaxBytes: -1}, "FileOptions.MaxBytes is -1"},
		{square, collision.FileOptions{MaxTriangles: -1}, "FileOptions.MaxTriangles is -1"},
		{square, collision.FileOptions{Scene: "a"}, "FileOptions.Scene"},
	} {
		_, err := obj.Read(strings.NewReader(c.text), c.options)
		assert.ErrorContains(t, err, c.want)
	}
	_, err := obj.Load(fstest.MapFS{}, "gone.obj", collision.FileOptions{})
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, "gone.obj")
	_, err = obj.Read(iotest.TimeoutReader(strings.NewReader(square)), collision.FileOptions{})
	assert.ErrorIs(t, err, iotest.ErrTimeout)
}

// comb returns one face with a dent at every other corner.
func comb(teeth int) string {
	var text, face strings.Builder
	for i := range 2 * teeth {
		fmt.Fprintf(&text, "v %d 0 %d\n", i, 1+i%2)
		fmt.Fprint(&face, " ", i+1)
	}
	return fmt.Sprintf("%sv %d 0 0\nv 0 0 0\nf%s -2 -1\n", &text, 2*teeth, &face)
}

func TestLimits(t *testing.T) {
	assert.Len(t, read(t, square, collision.FileOptions{MaxBytes: len(square), MaxTriangles: 2}), 2)
	assert.Len(t, read(t, square, collision.FileOptions{MaxBytes: math.MaxInt}), 2)
	assert.Len(t, read(t, comb(500), collision.FileOptions{}), 1000)
	for want, c := range map[string]struct {
		text    string
		options collision.FileOptions
	}{
		"FileOptions.MaxBytes": {square, collision.FileOptions{MaxBytes: len(square) - 1}},
		"3 triangles":          {square + "f 1 2 3 4", collision.FileOptions{MaxTriangles: 3}},
		"3 vertices":           {square, collision.FileOptions{MaxTriangles: 1}},
		"65536 corners":        {vertices + "f" + strings.Repeat(" 1", 70000), collision.FileOptions{}},
		"concave":              {comb(30000), collision.FileOptions{}},
	} {
		_, err := obj.Read(strings.NewReader(c.text), c.options)
		assert.ErrorIs(t, err, collision.ErrTooLarge)
		assert.ErrorContains(t, err, want)
	}
}

func TestSameBitsOnEveryTarget(t *testing.T) {
	g := read(t, comb(40), collision.FileOptions{Scale: 0.0254, ZUp: true})
	g = append(g, read(t, dart, collision.FileOptions{Scale: 0.3})...)
	assert.Equal(t, "f23d0bfa0db05dd5", fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, g))))
}

func FuzzRead(f *testing.F) {
	for _, text := range spellings {
		f.Add(text)
	}
	for line := range faults {
		f.Add(square + line)
	}
	f.Add(comb(4))
	f.Add(dart)
	f.Fuzz(func(t *testing.T, text string) {
		g, err := obj.Read(strings.NewReader(text), collision.FileOptions{MaxTriangles: 500})
		require.Equal(t, err != nil, len(g) == 0)
		require.LessOrEqual(t, len(g), 500)
		for _, triangle := range g {
			require.Less(t, triangle.A.Len()+triangle.B.Len()+triangle.C.Len(), 1e8)
		}
	})
}

func BenchmarkMillionTriangles(b *testing.B) {
	const columns, rows = 1000, 500
	var text bytes.Buffer
	for i := range (columns + 1) * (rows + 1) {
		fmt.Fprintf(&text, "v %f %f %f\n", float64(i%(columns+1))*0.37, math.Sin(float64(i)), float64(i/(columns+1))*0.37)
	}
	for i := range columns * rows {
		near := 1 + i + i/columns
		far := near + columns + 1
		fmt.Fprintf(&text, "f %d %d %d\nf %d %d %d\n", near, far, far+1, near, far+1, near+1)
	}
	files := fstest.MapFS{"big.obj": {Data: text.Bytes()}}
	b.SetBytes(int64(text.Len()))
	b.ReportAllocs()
	for b.Loop() {
		g, err := obj.Load(files, "big.obj", collision.FileOptions{})
		require.NoError(b, err)
		require.Equal(b, 1_000_000, len(g))
	}
}
