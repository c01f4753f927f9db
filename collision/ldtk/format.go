package ldtk

import "github.com/surefoot-go/surefoot/collision/internal/plan"

// JSON matches a field without a tag by its name in any letter case.

type project struct {
	JSONVersion     string
	DefaultGridSize float64
	Defs            struct {
		Layers   []layerDefinition
		Tilesets []tileset
	}
	// WorldLayout and Levels are for a project without Worlds.
	WorldLayout string
	Levels      []level
	Worlds      []world
	// LayerInstances is there if the file is one level, and no project.
	LayerInstances []struct{}
}

type world struct {
	WorldLayout string
	Levels      []level
}

type layerDefinition struct {
	UID int
	// The parallax factors are zero for a layer that scrolls with the level.
	ParallaxFactorX, ParallaxFactorY float64
	IntGridValues                    []struct {
		Value      int
		Identifier string
		GroupUID   int
	}
	IntGridValuesGroups []struct {
		UID        int
		Identifier string
	}
}

type tileset struct {
	UID        int
	Identifier string
	EnumTags   []struct {
		EnumValueID string
		TileIDs     []int
	}
}

type level struct {
	Identifier      string
	PxWid, PxHei    float64
	WorldX, WorldY  float64
	ExternalRelPath string
	FieldInstances  []field
	// LayerInstances go from the front to the back.
	LayerInstances []layer
	// inLine is where a linear layout puts the level, or nil.
	inLine *plan.Pixel
}

type layer struct {
	Identifier                string  `json:"__identifier"`
	Type                      string  `json:"__type"`
	Columns                   int     `json:"__cWid"`
	Rows                      int     `json:"__cHei"`
	GridSize                  float64 `json:"__gridSize"`
	OffsetX                   float64 `json:"__pxTotalOffsetX"`
	OffsetY                   float64 `json:"__pxTotalOffsetY"`
	LayerDefUID               int
	IntGridCSV                []int
	EntityInstances           []entity
	TilesetUID                int `json:"__tilesetDefUid"`
	GridTiles, AutoLayerTiles []tile
}

type tile struct {
	Px    [2]float64
	ID    int `json:"t"`
	Flips int `json:"f"`
}

type entity struct {
	Identifier     string     `json:"__identifier"`
	Pivot          [2]float64 `json:"__pivot"`
	Tags           []string   `json:"__tags"`
	IID            string
	Px             [2]float64
	Width, Height  float64
	FieldInstances []field
}

type field struct {
	Identifier string `json:"__identifier"`
	Value      any    `json:"__value"`
}
