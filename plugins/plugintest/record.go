package plugintest

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/systems"
)

// hashSeed differs between processes, but only equality is ever asked of a hash.
var hashSeed = maphash.MakeSeed()

// outcome is what one run of a move did.
type outcome struct {
	key    uint64
	side   string
	number int64
	state  []byte
	events []wire.Payload
	trail  []footprint
}

// footprint is all that a step left, hashed.
type footprint struct {
	step *step
	hash uint64
}

// recorder is a probe's notes on the move that is running.
type recorder struct {
	// key is a hash of all that the move may depend on.
	key uint64
	// earlierEvents were emitted before it, in the same replay.
	earlierEvents int
	trail         []footprint
	state, input  []byte
	plain         []plainComponent
	plainBefore   []byte
	// unfiled are the outcomes of this frame.
	unfiled []*outcome
}

// plainComponent is memory that no step may write.
type plainComponent struct {
	id     arche.ID
	memory []byte
}

func (p *probe) beginMove(m *systems.Move) {
	p.move = m
	p.input = p.input[:0]
	for _, input := range p.runner.Catalog.Inputs {
		start := len(p.input)
		p.input = append(p.input, make([]byte, input.Layout.Size)...)
		input.Layout.Pack(p.input[start:], p.runner.InputAt(input))
	}
	p.trail, p.earlierEvents = p.trail[:0], len(p.runner.Emitted)
	p.key = maphash.Comparable(hashSeed, [...]uint64{p.hash(m), maphash.Bytes(hashSeed, p.input), uint64(m.Delta), uint64(m.ID), p.foundBeyondSet()})
	p.notePlain()
}

// foundBeyondSet counts the characters that the state names, and that the server finds although the owner's
// snapshot lacked them. That follows an immediate effect, and the owner rightly gets another result.
func (p *probe) foundBeyondSet() (count uint64) {
	r := p.runner
	for _, id := range r.Store.AppendNamed(nil, r.Entity, r.Catalog) {
		if r.Solver.Character(id) == nil && r.Other(id) != nil {
			count++
		}
	}
	return count
}

// hash covers state, proposal and events, and leaves the state in p.state.
func (p *probe) hash(m *systems.Move) uint64 {
	p.state = append(p.state[:0], p.runner.Saved()...)
	sum := maphash.Bytes(hashSeed, p.state) ^ maphash.Comparable[components.Proposal](hashSeed, m.Proposal)
	for _, event := range p.runner.Emitted[p.earlierEvents:] {
		sum ^= maphash.Comparable(hashSeed, event)
	}
	return sum
}

func (p *probe) notePlain() {
	world := p.app.World()
	p.plain, p.plainBefore = p.plain[:0], p.plainBefore[:0]
	for query := world.Query(arche.All()); query.Next(); {
		for _, id := range query.Ids() {
			if info, _ := arche.ComponentInfo(world, id); !p.isPredicted(id) {
				memory := unsafe.Slice((*byte)(query.Get(id)), info.Type.Size())
				p.plain, p.plainBefore = append(p.plain, plainComponent{id, memory}), append(p.plainBefore, memory...)
			}
		}
	}
}

func (p *probe) isPredicted(id arche.ID) bool {
	return slices.ContainsFunc(p.runner.Catalog.States, func(s *catalog.State) bool { return s.Component == id })
}

func (p *probe) afterStep(m *systems.Move, s *step) {
	p.trail = append(p.trail, footprint{s, p.hash(m)})
	if field := p.runner.Catalog.Types.State.NotFinite(p.state); field != nil {
		p.blame(s, "predicted state is not finite", causeNotFinite, [][2]string{{"field", field.Path}, {p.side(), field.Format(p.state)}})
	}
	before := p.plainBefore
	for _, c := range p.plain {
		if !bytes.Equal(c.memory, before[:len(c.memory)]) {
			p.blame(s, "a step wrote to a component that is not predicted", causePlainWrite, describeWrite(p.app, c, before))
		}
		before = before[len(c.memory):]
	}
}

func (p *probe) blame(s *step, what, cause string, details [][2]string) {
	p.trial.fail(&fault{what: what, move: p.number(), step: s, details: details, cause: cause})
}

func (p *probe) endMove(m *systems.Move) {
	p.trial.digest = maphash.Comparable(hashSeed, [...]uint64{p.trial.digest, p.hash(m)})
	p.unfiled = append(p.unfiled, &outcome{
		key: p.key, side: p.side(), number: p.number(),
		state: slices.Clone(p.state), events: slices.Clone(p.runner.Emitted[p.earlierEvents:]), trail: slices.Clone(p.trail),
	})
}

// file holds a frame's outcomes against the earlier ones. A server that applied
// an effect in the same tick may have overruled the owner on purpose.
func (p *probe) file(overruled bool) {
	t := p.trial
	for _, now := range p.unfiled {
		switch first := t.outcomes[now.key]; {
		case overruled:
		case first == nil:
			t.outcomes[now.key] = now
		case t.divergence != nil || bytes.Equal(first.state, now.state) && slices.Equal(first.events, now.events):
		case first.number != 0 || now.number != 0:
			t.divergence = &fault{
				what: "the same move gave two results", move: cmp.Or(first.number, now.number),
				step: firstToDiffer(first, now), details: p.difference(first, now),
			}
		}
	}
	p.unfiled = p.unfiled[:0]
}

func firstToDiffer(a, b *outcome) *step {
	for i := range min(len(a.trail), len(b.trail)) {
		if a.trail[i].hash != b.trail[i].hash {
			return a.trail[i].step
		}
	}
	return nil
}

func (p *probe) difference(a, b *outcome) [][2]string {
	types := p.runner.Catalog.Types
	for _, field := range p.runner.Catalog.Reported {
		if field.Differs(a.state, b.state) {
			return [][2]string{{"field", field.Path}, {a.side, field.Format(a.state)}, {b.side, field.Format(b.state)}}
		}
	}
	// The counts are state, so these are as many.
	for i := range a.events {
		x, y, layout := &a.events[i], &b.events[i], types.Events[a.events[i].Type]
		if x.Type != y.Type {
			return [][2]string{{"event", fmt.Sprint("number ", i+1, " of the move")}, {a.side, layout.Name}, {b.side, types.Events[y.Type].Name}}
		}
		for j := range layout.Fields {
			if field := &layout.Fields[j]; field.Differs(x.Data[:], y.Data[:]) {
				return [][2]string{{"field", "event " + layout.Name + "." + field.Path}, {a.side, field.Format(x.Data[:])}, {b.side, field.Format(y.Data[:])}}
			}
		}
	}
	return nil
}

func describeWrite(app *ecs.App, c plainComponent, before []byte) [][2]string {
	info, _ := arche.ComponentInfo(app.World(), c.id)
	// Only a flat value can be read back from a copy of its bytes.
	if layout, err := schema.Of(info.Type); err == nil {
		for _, field := range layout.Fields {
			if field.Packed = field.Offset; field.Differs(before, c.memory) {
				return [][2]string{{"field", layout.Name + "." + field.Path}, {"before", field.Format(before)}, {"after", field.Format(c.memory)}}
			}
		}
	}
	return [][2]string{{"component", info.Type.String()}}
}
