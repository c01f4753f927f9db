package systems

import "reflect"

// Logger is satisfied by a *slog.Logger. Naming that type would add slog and
// encoding/json to the download of every client.
type Logger interface {
	Debug(message string, args ...any)
	Info(message string, args ...any)
	Warn(message string, args ...any)
	Error(message string, args ...any)
}

// orDiscard takes a nil *slog.Logger for no logger, as it is on other platforms.
func orDiscard(logger Logger) Logger {
	if value := reflect.ValueOf(logger); logger == nil || value.Kind() == reflect.Pointer && value.IsNil() {
		return discard{}
	}
	return logger
}

type discard struct{}

func (discard) Debug(string, ...any) {}
func (discard) Info(string, ...any)  {}
func (discard) Warn(string, ...any)  {}
func (discard) Error(string, ...any) {}
