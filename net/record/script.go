package record

import (
	"encoding/binary"
	"time"
)

// script is one recorded tick, arranged to answer a server's calls.
type script struct {
	dt       time.Duration
	notes    [][]byte
	state    uint64
	hasState bool
	sent     map[int64]uint32

	answers []answer
	queues  map[question]queue
}

type question struct {
	conn int64
	call call
}

// queue is the indices of a question's first and last answers that are still to give.
type queue struct{ first, last int }

type answer struct {
	entry
	next int
}

func (s *script) reset() {
	clear(s.sent)
	clear(s.queues)
	clear(s.answers)
	*s = script{sent: s.sent, queues: s.queues, answers: s.answers[:0]}
}

// take adds an entry of the tick.
func (s *script) take(e entry) {
	switch e.kind {
	case note:
		s.notes = append(s.notes, e.data)
	case gameState:
		s.state, s.hasState = binary.LittleEndian.Uint64(e.data), true
	case sentDigest:
		s.sent[e.conn] = binary.LittleEndian.Uint32(e.data)
	default:
		s.push(e)
	}
}

func (s *script) push(e entry) {
	asked, index := question{e.conn, kinds[e.kind].answers}, len(s.answers)
	q, ok := s.queues[asked]
	if ok {
		s.answers[q.last].next = index
	} else {
		q.first = index
	}
	s.queues[asked], s.answers = queue{q.first, index}, append(s.answers, answer{entry: e})
}

// ask returns what this call gave in the match, if it gave anything.
func (s *script) ask(conn int64, c call) (entry, bool) {
	asked := question{conn, c}
	q, ok := s.queues[asked]
	if !ok {
		return entry{}, false
	}
	a := &s.answers[q.first]
	if a.quiet > 0 {
		a.quiet--
		return entry{}, false
	}
	if q.first == q.last {
		delete(s.queues, asked)
	} else {
		s.queues[asked] = queue{a.next, q.last}
	}
	return a.entry, true
}

// compare returns the first connection on which a replay differs from the
// script, and how, or "" if nothing does. nextConn is the next to be accepted.
func (s *script) compare(replayed *digests, nextConn int64) (conn int64, detail string) {
	differs := func(id int64, how string) {
		if detail == "" || id < conn {
			conn, detail = id, how
		}
	}
	for _, sender := range replayed.senders {
		if sum, ok := s.sent[sender.id]; !ok {
			differs(sender.id, "the server sent or closed, and in the recording it did not")
		} else if sum != sender.sum {
			differs(sender.id, "the server sent other bytes")
		}
		delete(s.sent, sender.id)
	}
	for id := range s.sent {
		differs(id, "the server sent nothing, and in the recording it sent or closed")
	}
	if _, waiting := s.queues[question{0, acceptCall}]; waiting {
		differs(nextConn, "the server did not accept it")
	}
	for asked := range s.queues {
		if asked.call != acceptCall {
			differs(asked.conn, "the server did not take all that it took in the recording")
		}
	}
	switch {
	case detail != "":
		return conn, detail
	case s.hasState && !replayed.hasState:
		return 0, "the game gave no state digest, and the recording has one"
	case !s.hasState && replayed.hasState:
		return 0, "the game gave a state digest, and the recording has none"
	case s.state != replayed.state:
		return 0, "the game's state digest is another"
	}
	return 0, ""
}
