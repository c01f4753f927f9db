package save

import (
	"regexp"
	"strconv"
)

// element is a field's place in the arrays on its path.
type element struct {
	// pattern is the path with each index as 0, such as "legs[0].Vector[0]".
	pattern string
	// indices is empty for a field that is in no array.
	indices []int
}

var index = regexp.MustCompile(`\[\d+\]`)

func elementAt(path string) element {
	var e element
	e.pattern = index.ReplaceAllStringFunc(path, func(text string) string {
		i, _ := strconv.Atoi(text[1 : len(text)-1]) // one that is too great gives the greatest
		e.indices = append(e.indices, i)
		return "[0]"
	})
	return e
}

// extents has the greatest indices of each pattern. They tell an element that was saved
// as zero, and so left out, from one that a later build has added.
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
