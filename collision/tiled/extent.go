package tiled

import (
	"github.com/surefoot-go/surefoot/collision/internal/plan"
	"github.com/surefoot-go/surefoot/exact"
)

// extent is the upper left and lower right corners of a map.
type extent struct{ from, to plan.Pixel }

func (e *extent) add(p plan.Pixel) {
	e.from = plan.Pixel{min(e.from[0], p[0]), min(e.from[1], p[1])}
	e.to = plan.Pixel{max(e.to[0], p[0]), max(e.to[1], p[1])}
}

func (l *loader) pixels(columns, rows float64) plan.Pixel {
	return plan.Pixel{exact.Mul(columns, l.cell[0]), exact.Mul(rows, l.cell[1])}
}

// coverChunks grows an extent, since an infinite map's width and height do not say where its tiles are.
func (l *loader) coverChunks(e *extent, layers []layer, offset plan.Pixel) {
	for i := range layers {
		in := &layers[i]
		origin := offset.Add(plan.Pixel{in.OffsetX, in.OffsetY})
		chunks := in.Chunks
		if in.XMLData != nil {
			chunks = in.XMLData.Chunks
		}
		for _, c := range chunks {
			corner := origin.Add(l.pixels(float64(c.X), float64(c.Y)))
			e.add(corner)
			e.add(corner.Add(l.pixels(float64(c.Width), float64(c.Height))))
		}
		l.coverChunks(e, in.Layers, origin)
	}
}
