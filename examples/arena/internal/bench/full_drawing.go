package bench

import (
	"github.com/surefoot-go/surefoot/plugins/animator"
	"github.com/surefoot-go/surefoot/plugins/easing"
)

// drawing lists the plugins that a client draws by.
var drawing = feature{name: "drawing", plugins: list(animator.Plugin{}, easing.Plugin{})}
