package strictjson

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// suggestion ends the message about an unknown key with the nearest known one, or with all.
func suggestion[T any](key string, known Keys[T]) string {
	names := slices.Sorted(maps.Keys(known))
	key = key[:min(len(key), 40)]
	nearest, least := "", 1+min(len(key)/2, 2)
	for _, name := range names {
		distance := editDistance(key, name)
		// "rtt" is nearer to "rtt_ms" than its count of edits says.
		if min(len(key), len(name)) >= 3 && (strings.HasPrefix(name, key) || strings.HasSuffix(key, name) || strings.HasSuffix(name, key)) {
			distance = min(distance, 1)
		}
		if distance < least {
			nearest, least = name, distance
		}
	}
	if nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return "; the keys here are " + strings.Join(names, ", ")
}

// editDistance counts the bytes to insert, delete or replace to turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j+1]+1, row[j]+1)
		}
	}
	return row[len(b)]
}
