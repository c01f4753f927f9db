package components

// Layers is a set of up to 16 collision layers, one to a bit. The game names them:
//
//	const (
//		Red components.Layers = 1 << iota
//		Blue
//	)
//
// Characters and materials may be on any number of layers. Everything
// blocks a character, unless it is on a layer that the character passes.
type Layers uint16
