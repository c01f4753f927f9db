package peer

import (
	"fmt"

	"github.com/surefoot-go/surefoot/internal/facts"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/internal/world"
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
