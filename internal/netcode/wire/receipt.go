package wire

import "github.com/surefoot-go/surefoot/net"

// Receipt tells the sender of reliable messages that some have been read, so that it can send more.
type Receipt struct {
	// Cost is the sum of the messages' costs since the last receipt.
	Cost int
}

// Write writes a whole packet.
func (p *Receipt) Write(w *net.BitWriter) {
	Begin(w, KindReceipt)
	w.Uint(uint64(p.Cost))
}

// Read reads the rest of a packet. A cost above most is an error.
func (p *Receipt) Read(r *net.BitReader, most int) error {
	p.Cost = r.Count(most)
	return r.End()
}
