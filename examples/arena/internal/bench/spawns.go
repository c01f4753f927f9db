package bench

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/internal/files/textfile"
)

const (
	maxPlayers     = 100_000
	maxSpawnsBytes = 16 << 20
	maxSpawnValue  = 1e6
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// walker is one line of a spawns file. At time t it walks along (cos a, 0, sin a),
// where a = heading + turnRate*t, in radians.
type walker struct {
	position          mgl64.Vec3
	heading, turnRate float64
}

func loadWalkers(path string) ([]walker, error) { return readFile(path, readWalkers) }

func readFile[T any](path string, read func(io.Reader) ([]T, error)) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rows, nil
}

func readWalkers(r io.Reader) ([]walker, error) {
	return readRows(r, "spawns", "x y z heading turn_rate", func(v []float64) walker { return walker{mgl64.Vec3(v), v[3], v[4]} })
}

// readRows reads a text with a number for each of the columns on each line. The rows have a name, for errors.
func readRows[T any](r io.Reader, name, columns string, row func([]float64) T) (rows []T, err error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSpawnsBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxSpawnsBytes {
		return nil, fmt.Errorf("more than %d MiB", maxSpawnsBytes>>20)
	}
	data, err = textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(strings.NewReader(lineEnds.Replace(string(data))))
	for number := 1; lines.Scan(); number++ {
		text, _, _ := strings.Cut(lines.Text(), "#")
		words := strings.Fields(text)
		if len(words) == 0 {
			continue
		}
		values, err := parseRow(words, columns)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if rows = append(rows, row(values)); len(rows) > maxPlayers {
			return nil, fmt.Errorf("more than %d %s", maxPlayers, name)
		}
	}
	switch {
	case lines.Err() != nil:
		return nil, lines.Err()
	case len(rows) == 0:
		return nil, errors.New("no " + name)
	}
	return rows, nil
}

func parseRow(words []string, columns string) (v []float64, err error) {
	v = make([]float64, len(strings.Fields(columns)))
	if len(words) != len(v) {
		return nil, fmt.Errorf("%d values, want %d: %s", len(words), len(v), columns)
	}
	for i, word := range words {
		if v[i], err = strconv.ParseFloat(word, 64); err != nil || !(math.Abs(v[i]) <= maxSpawnValue) {
			return nil, fmt.Errorf("value %d is %.40q, want a number within %.0f of zero", i+1, word, maxSpawnValue)
		}
	}
	return v, nil
}

func spawnsText(walkers []walker) (text []byte) {
	for _, w := range walkers {
		text = fmt.Appendln(text, w.position[0], w.position[1], w.position[2], w.heading, w.turnRate)
	}
	return text
}
