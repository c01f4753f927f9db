package game

import (
	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/wallrun"
	"github.com/surefoot-go/surefoot/systems"
)

// None of these needs a button of its own.
var (
	// mantling leaves out the boundary, which keeps players in.
	mantling = mantle.Plugin{Allow: func(_ *systems.Move, top collision.Hit) bool { return top.Material != MaterialWall }}
	sliding  = slide.Plugin{OnCrouch: true}
	// wallRunning is kept to one striped wall, so that a jump beside any other stays a jump.
	wallRunning = wallrun.Plugin{Allow: func(_ *systems.Move, wall collision.Hit) bool { return wall.Material == MaterialRunway }}
)
