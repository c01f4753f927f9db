package keeper_test

import (
	"errors"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/test/effort"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/session"
	"github.com/surefoot-go/surefoot/session/keeper"
	"github.com/surefoot-go/surefoot/systems"
	"github.com/surefoot-go/surefoot/ticket"
)

// sentOn returns Ada, who has scored on a:1 and now holds a ticket for b:1.
func (f *fleet) sentOn(points int) *player {
	a, p := f.matches["a:1"], f.join(f.newPlayer(f.ticket("ada")), "a:1")
	ecs.Set(a.app, a.characters()[0], score{points})
	require.NoError(f.t, a.Send(p.Stats().Client, "b:1"))
	f.run(time.Second)
	return p
}

// onlyScore is that of the match's one character, which p must be playing.
func (m *match) onlyScore(t *testing.T, p *player) int {
	t.Helper()
	require.NoError(t, p.Err())
	character, playing := m.server.Character(p.Stats().Client)
	require.True(t, playing)
	require.Equal(t, []ecs.Entity{character}, m.characters())
	return ecs.Get[score](m.app, character).Points
}

func TestATakeOverKeepsTheCharacterWheneverTheOldConnectionEnds(t *testing.T) {
	for _, grace := range []time.Duration{0, 10 * time.Second} {
		for _, reason := range []string{"network trouble", session.Goodbye} {
			for after := time.Duration(0); after < 400*time.Millisecond; after += effort.Pick(4*frame, frame) {
				f := newFleet(t)
				a := f.matches["a:1"]
				a.Grace = grace
				old := f.join(f.newPlayer(f.ticket("ada")), "a:1")
				ecs.Set(a.app, a.characters()[0], score{7})
				next := f.dial(f.newPlayer(f.ticket("ada")), "a:1")
				for next.Stats().Client == 0 {
					f.run(frame)
				}
				f.run(after)
				old.Close(reason)
				f.run(2 * time.Second)
				assert.Equal(t, 7, a.onlyScore(t, next))
			}
		}
	}
}

func TestComingBackKeepsTheCharacterWheneverAConnectionEnds(t *testing.T) {
	for after := time.Duration(0); after < 400*time.Millisecond; after += effort.Pick(4*frame, frame) {
		for ending := range 2 {
			f := newFleet(t)
			a, old := f.matches["a:1"], f.join(f.newPlayer(f.ticket("ada")), "a:1")
			ecs.Set(a.app, a.characters()[0], score{7})
			both := []*player{old, f.dial(f.newPlayer(old.Token), "a:1")}
			f.run(after)
			both[ending].Close("network trouble")
			f.run(2 * time.Second)
			p := both[1-ending]
			if !p.Joined() { // the new one had put it out
				f.join(p, "a:1")
			}
			assert.Equal(t, 7, a.onlyScore(t, p))
			assert.Empty(t, a.gone.Events)
		}
	}
}

func TestATicketThatHandsACharacterOverReplacesAnOlderStay(t *testing.T) {
	for _, isStored := range []bool{false, true} {
		f := newFleet(t)
		b := f.matches["b:1"]
		if !isStored {
			b.Store = nil
		}
		f.join(f.newPlayer(f.ticketFor("ada", "b:1")), "b:1")
		older := b.characters()[0]
		ecs.Set(b.app, older, score{500})
		carried, err := save.Character(b.app, older)
		require.NoError(t, err)
		ecs.Set(b.app, older, score{7})
		token, err := ticket.Sign(key, ticket.Ticket{Player: "ada", Server: "b:1", Character: carried, HandOver: true}, f.clock())
		require.NoError(t, err)
		assert.Equal(t, 500, b.onlyScore(t, f.join(f.newPlayer(token), "b:1")))
		assert.Equal(t, []ecs.Entity{older}, b.gone.Who)
	}
}

func TestAStoredCharacterDoesNotUndoPlay(t *testing.T) {
	f := newFleet(t)
	a, p := f.matches["a:1"], f.join(f.newPlayer(f.ticket("ada")), "a:1")
	stored, err := save.Character(a.app, a.characters()[0])
	require.NoError(t, err)
	ecs.Set(a.app, a.characters()[0], score{7})
	p.Close("network trouble")
	token, err := ticket.Sign(key, ticket.Ticket{Player: "ada", Server: "a:1", Character: stored}, f.clock())
	require.NoError(t, err)
	assert.Equal(t, 7, a.onlyScore(t, f.join(f.newPlayer(token), "a:1")))
}

func TestARefusedPlayerMayTryItsTicketAgainForAMinute(t *testing.T) {
	refuse := func(f *fleet) *player {
		b := f.matches["b:1"]
		b.Place = func(keeper.Player, systems.Applicant) (systems.Admission, error) {
			return systems.Admission{}, errors.New("between rounds")
		}
		p := f.join(f.sentOn(500), "b:1")
		require.ErrorContains(t, p.Err(), "between rounds")
		b.Place = nil
		return p
	}
	f := newFleet(t)
	p := refuse(f)
	sent := p.Token
	assert.Equal(t, 500, f.matches["b:1"].onlyScore(t, f.join(p, "b:1")))
	assert.ErrorContains(t, f.join(f.newPlayer(sent), "b:1").Err(), "has been used")

	f = newFleet(t)
	p = refuse(f)
	f.run(70 * time.Second)
	assert.ErrorContains(t, f.join(p, "b:1").Err(), "expired")
}

func TestATicketWorksAgainIfThePassNeverCame(t *testing.T) {
	for _, grace := range []time.Duration{0, 10 * time.Second} {
		for _, away := range []time.Duration{0, 1500 * time.Millisecond, 5 * time.Second} { // before and after the server notices
			f := newFleet(t)
			b := f.matches["b:1"]
			b.Grace = grace
			p := f.sentOn(500)
			sent := p.Token
			for f.dial(p, "b:1"); len(b.arrived.Events) == 0; {
				f.run(frame)
			}
			p.link.Outage(time.Hour)
			f.run(away)
			assert.Equal(t, 500, b.onlyScore(t, f.join(f.newPlayer(sent), "b:1")), "after %v", away)
		}
	}
}

func TestAStoppedServerListsThoseToStore(t *testing.T) {
	f := newFleet(t)
	a := f.matches["a:1"]
	f.sentOn(1)
	f.join(f.newPlayer(f.ticket("bo")), "a:1").Close("network trouble")
	f.join(f.newPlayer(f.ticket("cy")), "a:1")
	a.server.Close("the match is over")
	characters := a.characters()
	assert.Equal(t, map[keeper.Player]ecs.Entity{
		{ID: "bo", Data: "red"}: characters[0],
		{ID: "cy", Data: "red"}: characters[1],
	}, maps.Collect(a.Players()))
}
