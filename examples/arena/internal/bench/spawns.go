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

func loadWalkers(path string) ([]walker, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	walkers, err := readWalkers(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return walkers, nil
}

func readWalkers(r io.Reader) (walkers []walker, err error) {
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
		w, err := parseWalker(words)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if walkers = append(walkers, w); len(walkers) > maxPlayers {
			return nil, fmt.Errorf("more than %d spawns", maxPlayers)
		}
	}
	switch {
	case lines.Err() != nil:
		return nil, lines.Err()
	case len(walkers) == 0:
		return nil, errors.New("no spawns")
	}
	return walkers, nil
}

func parseWalker(words []string) (w walker, err error) {
	var v [5]float64
	if len(words) != len(v) {
		return w, fmt.Errorf("%d values, want 5: x y z heading turn_rate", len(words))
	}
	for i, word := range words {
		if v[i], err = strconv.ParseFloat(word, 64); err != nil || !(math.Abs(v[i]) <= maxSpawnValue) {
			return w, fmt.Errorf("value %d is %.40q, want a number within %.0f of zero", i+1, word, maxSpawnValue)
		}
	}
	return walker{mgl64.Vec3(v[:3]), v[3], v[4]}, nil
}

func spawnsText(walkers []walker) (text []byte) {
	for _, w := range walkers {
		text = fmt.Appendln(text, w.position[0], w.position[1], w.position[2], w.heading, w.turnRate)
	}
	return text
}
