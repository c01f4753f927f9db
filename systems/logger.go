//go:build !js

package systems

import (
	"cmp"
	"log/slog"
)

// Logger is a *slog.Logger. In a browser it is an interface that a *slog.Logger
// satisfies, so that a client which does not log need not download package slog.
type Logger = *slog.Logger

func orDiscard(logger Logger) Logger { return cmp.Or(logger, slog.New(slog.DiscardHandler)) }
