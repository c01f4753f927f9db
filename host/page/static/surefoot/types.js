// The types that every game shares. host/bridge/builtin.go has the Go side of the events and the level.
export {};
