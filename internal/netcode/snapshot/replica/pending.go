package replica

import "github.com/surefoot-go/surefoot/internal/sys/prefetch"

// pendingEntry is a pick whose body has not been prepared. Its source's rows are seldom in the CPU cache,
// so all of a viewer's pending entries are prefetched together, and then encoded.
type pendingEntry struct {
	pick, source int32
	key          reference
	isRepeat     bool
}

func (e *Encoder) postpone(entry pendingEntry) {
	prefetch.Value(&e.cache[firstPlace(tagOf(entry.source, entry.key))&uint64(len(e.cache)-1)])
	e.table.sources[entry.source].Prefetch()
	e.pending = append(e.pending, entry)
}

// give sets the body of an entry's pick, and counts its size.
func (e *Encoder) give(entry *pendingEntry, body encoding, g *gathering) {
	e.picks[entry.pick].body = body
	if g.bits += int(body.length); entry.isRepeat {
		g.repeats += int(body.length)
	}
}

func (e *Encoder) encodePending(g *gathering) {
	// The rows of so many entries are on their way at once.
	const ahead = 4
	missing := e.pending[:0]
	for _, entry := range e.pending {
		if c := e.place(tagOf(entry.source, entry.key)); c.tag != 0 {
			e.give(&entry, c.encoding, g)
		} else if missing = append(missing, entry); len(missing) <= ahead {
			e.table.sources[entry.source].prefetchFor(entry.key)
		}
	}
	for i := range missing {
		if i+ahead < len(missing) {
			e.table.sources[missing[i+ahead].source].prefetchFor(missing[i+ahead].key)
		}
		e.give(&missing[i], e.findOrEncode(missing[i].source, missing[i].key), g)
	}
	e.pending = e.pending[:0]
}

// prefetchFor loads the rows that write needs for a reference.
func (s *Source) prefetchFor(key reference) {
	s.prefetchRow(s.newest)
	for _, age := range [...]uint8{key.newer, key.older} {
		if age != 0 {
			s.prefetchRow(s.newest - int64(age))
		}
	}
}
