package save

import (
	"strconv"
	"strings"
)

// element is a field's place in the arrays on its path.
type element struct {
	// pattern is the path with each index as 0, such as "legs[0].Vector[0]".
	pattern string
	// indices is empty for a field that is in no array.
	indices []int
}

func elementAt(path string) element {
	parts := strings.Split(path, "[")
	var e element
	for at := 1; at < len(parts); at++ {
		digits, rest, _ := strings.Cut(parts[at], "]")
		i, _ := strconv.Atoi(digits) // a path with no number here is no field's, and is reported as that
		e.indices = append(e.indices, i)
		parts[at] = rest
	}
	e.pattern = strings.Join(parts, "[0]")
	return e
}

// extents has the greatest indices of each pattern. They tell an element that was saved
// as zero, and so left out, from an element that a later build has added.
type extents map[string][]int

func (x extents) add(e element) {
	if x[e.pattern] == nil {
		x[e.pattern] = make([]int, len(e.indices))
	}
	last := x[e.pattern]
	for i := range last {
		last[i] = max(last[i], e.indices[i])
	}
}

func (x extents) covers(e element) bool {
	last := x[e.pattern]
	for i := range last {
		if e.indices[i] > last[i] {
			return false
		}
	}
	return len(last) > 0
}
