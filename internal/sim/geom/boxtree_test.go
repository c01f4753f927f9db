package geom

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestABoxTreeFindsWhatASearchOfAllDoesAndStaysShallow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, boxFor := range map[string]func(i int) Box{
		"in a row":    func(i int) Box { return Cube(Vec{X: float64(i)}, 0.5) },
		"on one spot": func(int) Box { return Cube(Vec{}, 1) },
		"each larger": func(i int) Box { return Cube(Vec{}, float64(i)) },
		"scattered": func(int) Box {
			return Cube(Vec{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Scale(50), random.ExpFloat64())
		},
	} {
		var tree BoxTree
		var boxes []Box
		leaves := map[int]Leaf{}
		for i := range 3000 {
			boxes = append(boxes, boxFor(i))
			leaves[i] = tree.Add(boxes[i], i)
			if gone := random.IntN(3*i + 1); leaves[gone] != 0 {
				tree.Remove(leaves[gone])
				delete(leaves, gone)
			}
		}
		for range 10 {
			query, want := boxFor(random.IntN(3000)), []int{}
			query.Grow(5)
			for i := range boxes {
				if leaves[i] != 0 && boxes[i].Meets(&query) {
					want = append(want, i)
				}
			}
			got := tree.Find([]int{}, &query)
			slices.Sort(got)
			require.Equal(t, want, got, name)
		}
		assert.Less(t, tree.nodes[tree.root].height, int32(32), name)
	}
}
