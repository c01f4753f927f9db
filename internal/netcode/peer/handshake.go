package peer

import (
	"fmt"

	"github.com/surefoot-go/surefoot/internal/netcode/facts"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// Mismatch says why a client cannot play with a server, or returns "".
func Mismatch(hello *wire.Hello, server facts.List, level *world.World) string {
	if hello.Version != wire.Version {
		return fmt.Sprintf("protocol version is %d on the server and %d on the client", wire.Version, hello.Version)
	}
	if differences := facts.Differences(server, hello.Facts); differences != "" {
		return differences
	}
	if hello.LevelHash != level.Hash && (!hello.LoadsLevels || level.Name == "") {
		return world.Mismatch(level.Hash, hello.LevelHash).Error()
	}
	return ""
}
