package systems

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

// An acknowledged effect waits for the round trip plus effectGrace, up to Limits.EffectWait.
const effectGrace = 150 * time.Millisecond

// effectLog is a character's recent acknowledged effects, oldest first. A move
// names the newest that its owner had heard of, and Clock.Effects the newest
// that has run, so each runs once whether by a move, a replay or its deadline.
type effectLog struct {
	list   []wire.Payload
	newest uint16
}

func (l *effectLog) runUpTo(m *Move, heard uint16) {
	if l == nil || heard == m.clock.Effects {
		return
	}
	for i := range l.list {
		if effect := &l.list[i]; wire.Later(effect.Number, m.clock.Effects) && !wire.Later(effect.Number, heard) {
			m.clock.Effects, m.sealed = effect.Number, true
			m.core.effects[effect.Type].run(m, effect)
		}
	}
}

// hear adds the announced effects that are new to the owner.
func (l *effectLog) hear(effects []wire.Payload) {
	for _, effect := range effects {
		if !wire.Later(effect.Number, l.newest) {
			continue
		}
		// A replay can reach back past any that the server still announces.
		if len(l.list) == 2*wire.MaxEffects {
			l.dropOldest(1)
		}
		l.list, l.newest = append(l.list, effect), effect.Number
	}
}

func (l *effectLog) dropOldest(n int) { l.list = l.list[:copy(l.list, l.list[n:])] }

// announce starts an acknowledged effect on its way.
func (s *Server) announce(character *netEntity, effect *wire.Payload) {
	p := character.pilot
	if len(p.effects.list) == wire.MaxEffects {
		s.forceEffects(character, p.effects.list[0].Number)
	}
	p.effects.newest++
	effect.Number = p.effects.newest
	p.effects.list = append(p.effects.list, *effect)
	p.deadlines = append(p.deadlines, s.now+min(p.peer.stats.RTT+effectGrace, s.limits.EffectWait))
}

// forceEffects runs effects that the owner has not taken up.
func (s *Server) forceEffects(character *netEntity, upTo uint16) {
	p := character.pilot
	if wire.Later(upTo, s.core.clockOf(character.entity).Effects) {
		s.intervene(character, CauseEffect, func(m *Move) { p.effects.runUpTo(m, upTo) })
	}
	p.forgetEffects(s.core.clockOf(character.entity).Effects)
}

// enforceDeadlines keeps an owner from dodging an effect by going silent.
func (s *Server) enforceDeadlines(character *netEntity) {
	p := character.pilot
	upTo := s.core.clockOf(character.entity).Effects
	for i, deadline := range p.deadlines {
		if number := p.effects.list[i].Number; deadline <= s.now && wire.Later(number, upTo) {
			upTo = number
		}
	}
	s.forceEffects(character, upTo)
}

func (p *pilot) forgetEffects(ran uint16) {
	done := 0
	for done < len(p.effects.list) && !wire.Later(p.effects.list[done].Number, ran) {
		done++
	}
	p.effects.dropOldest(done)
	p.deadlines = p.deadlines[:copy(p.deadlines, p.deadlines[done:])]
}

// sendAnnouncement repeats the oldest waiting effects that fit a datagram.
func (s *Server) sendAnnouncement(p *pilot) {
	for effects := p.effects.list; len(effects) > 0; effects = effects[:len(effects)/2] {
		(&wire.Announcement{Epoch: p.peer.epoch, Effects: effects}).Write(&s.writer, &s.core.types)
		if len(s.writer.Data()) <= net.MaxDatagram {
			p.peer.send(&s.writer, Unreliable)
			return
		}
	}
}
