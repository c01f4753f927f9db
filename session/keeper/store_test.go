package keeper_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/test/effort"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/session"
	"github.com/surefoot-go/surefoot/session/keeper"
	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/systems"
)

var errDown = errors.New("connection refused")

// troubled is a store with the faults that a test gives it.
type troubled struct {
	store.Store
	readErr, writeErr error
	hangs             bool
	damaged           string
}

func (s *troubled) fail(err error) { s.readErr, s.writeErr = err, err }

func (s *troubled) Read(ctx context.Context, players []string) ([]store.Record, error) {
	if s.hangs {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	records, err := s.Store.Read(ctx, players)
	for i, r := range records {
		if r.Player == s.damaged {
			records[i] = store.Record{Player: r.Player, Damage: "sector 7 is bad"}
		}
	}
	return records, errors.Join(err, s.readErr)
}

func (s *troubled) Write(ctx context.Context, records []store.Record) ([]bool, error) {
	if s.hangs {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	if s.writeErr != nil {
		return nil, s.writeErr
	}
	return s.Store.Write(ctx, records)
}

func (f *fleet) record(player string) store.Record {
	records, err := f.store.Store.Read(f.t.Context(), []string{player})
	require.NoError(f.t, err)
	return records[0]
}

// scorer returns Ada, who has scored on a:1.
func (f *fleet) scorer(points int) *player {
	p := f.join(f.newPlayer(f.ticket("ada")), "a:1")
	f.matches["a:1"].score(points)
	return p
}

func (m *match) score(points int) { ecs.Set(m.app, m.characters()[0], score{points}) }

// enter dials with a new ticket, and waits for the outcome.
func (f *fleet) enter(name, server string) *player {
	p := f.dial(f.newPlayer(f.ticketFor(name, server)), server)
	for !p.Joined() && p.Err() == nil {
		f.run(frame)
	}
	f.run(time.Second)
	return p
}

func TestACharacterOutlastsItsStayAndItsServer(t *testing.T) {
	for name, leave := range map[string]func(f *fleet, p *player){
		"goodbye":         func(f *fleet, p *player) { p.Close(session.Goodbye); f.run(time.Second) },
		"grace runs out":  func(f *fleet, p *player) { p.cut(t); f.run(15 * time.Second) },
		"in its grace":    func(f *fleet, p *player) { p.cut(t); f.run(4 * time.Second) },
		"still playing":   func(*fleet, *player) {},
		"the ticket ends": func(f *fleet, p *player) { _ = f.matches["a:1"].Send(p.Stats().Client, "c:1"); f.run(70 * time.Second) },
		"the server stops": func(f *fleet, _ *player) {
			require.NoError(t, f.matches["a:1"].Close())
			assert.Equal(t, store.Free, f.record("ada").State)
			f.start("a:1")
		},
	} {
		f := newFleet(t)
		leave(f, f.scorer(7))
		b := f.matches["b:1"]
		assert.Equal(t, 7, b.onlyScore(t, f.enter("ada", "b:1")), name)
		assert.True(t, b.arrived.Events[0].Restored, name)
		assert.Empty(t, f.matches["a:1"].characters(), name)
		assert.Equal(t, "b:1", f.record("ada").Server(), name)
	}
}

func TestAKilledServerLosesAtMostFiveSecondsAndItsPlayerGetsInAtOnce(t *testing.T) {
	for played := 5 * time.Second; played < 9*time.Second; played += 450 * time.Millisecond {
		f := newFleet(t)
		f.scorer(0)
		for at := frame; at <= played; at += frame {
			f.matches["a:1"].score(int(at))
			f.run(frame)
		}
		kept := time.Duration(f.start("a:1").onlyScore(t, f.enter("ada", "a:1")))
		assert.Less(t, played-kept, 3500*time.Millisecond)
	}
}

func TestGuestsAreStoredOnlyToBeSentOn(t *testing.T) {
	f := newFleet(t)
	a := f.matches["a:1"]
	a.Guests = true
	p := f.join(f.newPlayer("my name"), "a:1")
	a.score(7)
	f.run(5 * time.Second)
	for r := range f.store.All(t.Context()) {
		t.Errorf("%s is stored", r.Player)
	}
	require.NoError(t, a.Send(p.Stats().Client, "b:1"))
	f.run(time.Second)
	assert.Equal(t, 7, f.matches["b:1"].onlyScore(t, f.join(p, "b:1")))
}

func TestAPlayerWhomTheTargetDoesNotTakeComesBack(t *testing.T) {
	for want, spoil := range map[string]func(b *match){
		"":                         nil, // it is down
		"between rounds":           func(b *match) { b.Place = refusing("between rounds") },
		"this server has none":     func(b *match) { b.Store = nil },
		"no key to check tickets":  func(b *match) { b.Tickets = nil },
		"must share one":           func(b *match) { b.Store = &store.Memory{} },
		"taking no new connection": func(b *match) { b.Drain() },
	} {
		f := newFleet(t)
		a := f.matches["a:1"]
		if spoil != nil {
			spoil(f.matches["b:1"])
		}
		p := f.sentOn(500)
		a.Drain()
		if spoil != nil {
			require.ErrorContains(t, f.join(p, "b:1").Err(), want)
			f.run(5 * time.Second)
		}
		assert.False(t, a.Drained(), want)
		assert.Equal(t, 500, a.onlyScore(t, f.join(p, "a:1")), want)
	}

	f := newFleet(t)
	a, p := f.matches["a:1"], f.sentOn(500)
	sent := p.Token
	f.join(p, "b:1")
	assert.True(t, a.Drained(), "the old server sees that it has arrived")
	assert.ErrorContains(t, f.join(f.newPlayer(sent), "a:1").Err(), "for another server")
}

func refusing(reason string) func(keeper.Player, systems.Applicant) (systems.Admission, error) {
	return func(keeper.Player, systems.Applicant) (systems.Admission, error) {
		return systems.Admission{}, errors.New(reason)
	}
}

func TestAHandOverNeedsAStoreThatWorks(t *testing.T) {
	f := newFleet(t)
	a := f.matches["a:1"]
	a.Store = nil
	p := f.scorer(7)
	assert.ErrorContains(t, a.Send(p.Stats().Client, "b:1"), "give every server's Keeper the same Store")
	assert.Equal(t, 7, a.onlyScore(t, p))

	f = newFleet(t)
	a, p = f.matches["a:1"], f.scorer(7)
	f.store.fail(errDown)
	f.run(2 * time.Second)
	assert.ErrorIs(t, a.Send(p.Stats().Client, "b:1"), errDown)
	f.store.fail(nil)
	f.run(2 * time.Second)
	require.NoError(t, a.Send(p.Stats().Client, "b:1"))
	f.store.fail(errDown)
	f.run(20 * time.Second)
	assert.Empty(t, p.movedTo, "it leaves only when its character is stored")
	f.store.fail(nil)
	f.run(time.Second)
	assert.Equal(t, 7, f.matches["b:1"].onlyScore(t, f.join(p, "b:1")))
}

func TestAHandOverHoldsALargeSave(t *testing.T) {
	type bag struct{ Items [2048]uint32 }
	var full bag
	random := rand.New(rand.NewPCG(1, 1))
	for i := range full.Items {
		full.Items[i] = random.Uint32()
	}
	bags := ecs.Func("bags", func(app *ecs.App) error { save.Component[bag](app); return nil })
	f := newFleet(t)
	a, b := f.start("a:1", bags), f.start("b:1", bags)
	p := f.scorer(7)
	ecs.Set(a.app, a.characters()[0], full)
	require.NoError(t, a.Send(p.Stats().Client, "b:1"))
	f.run(time.Second)
	f.join(p, "b:1")
	assert.Greater(t, len(a.gone.Events[0].Character), 8<<10)
	assert.Equal(t, full, *ecs.Get[bag](b.app, b.characters()[0]))
}

func TestAFailingStoreStopsNoPlayAndLosesNobody(t *testing.T) {
	for name, fail := range map[string]func(s *troubled){
		"unreachable": func(s *troubled) { s.fail(errDown) },
		"full":        func(s *troubled) { s.writeErr = errDown },
	} {
		f := newFleet(t)
		a, p := f.matches["a:1"], f.scorer(1)
		require.NoError(t, a.Health())
		fail(f.store)
		newcomer := f.enter("bo", "a:1")
		assert.ErrorContains(t, newcomer.Err(), "cannot reach its store", name)
		f.run(30 * time.Second)
		assert.Equal(t, 1, a.onlyScore(t, p))
		a.score(2)
		p.Close(session.Goodbye)
		f.run(time.Second)
		assert.Error(t, a.Health(), name)
		assert.False(t, a.Drained(), name)
		stats, _ := a.StoreStats()
		assert.ErrorIs(t, stats.Err, errDown)
		assert.NotZero(t, stats.Overdue)
		assert.Contains(t, a.log.String(), errDown.Error())

		// Its lease has long run out, and it is at the door of another server when the store comes back.
		f.store.fail(nil)
		assert.Equal(t, 2, f.matches["b:1"].onlyScore(t, f.enter("ada", "b:1")), name)
		assert.NoError(t, a.Health(), name)
		assert.True(t, f.join(newcomer, "a:1").Joined(), "its ticket works again")
	}
}

func TestAStoreThatHangsBlocksNoTick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFleet(t)
		a, p := f.matches["a:1"], f.scorer(7)
		delete(f.matches, "b:1")
		a.Blocking, f.store.hangs = false, true
		start := time.Now()
		assert.ErrorContains(t, f.enter("bo", "a:1").Err(), "cannot reach its store")
		assert.Zero(t, time.Since(start), "a tick waited")
		assert.Equal(t, 7, a.onlyScore(t, p))
		assert.Error(t, a.Health())
		assert.ErrorContains(t, a.Close(), `1 players, ["ada"]`)
		assert.InDelta(t, 5, time.Since(start).Seconds(), 0.1)
	})
}

func TestAServerThatWasCutOffCannotWrite(t *testing.T) {
	f := newFleet(t)
	a, b, link := f.matches["a:1"], f.matches["b:1"], &troubled{Store: f.store}
	a.Store = link
	stale := f.scorer(7)
	f.run(4 * time.Second)
	link.fail(errDown)
	a.score(666)
	p := f.enter("ada", "b:1")
	link.fail(nil)
	f.run(5 * time.Second)
	assert.Error(t, stale.Err())
	assert.Empty(t, a.characters())
	assert.True(t, a.gone.Events[0].Stale)
	stats, _ := a.StoreStats()
	assert.EqualValues(t, 1, stats.Lost)
	assert.Equal(t, 7, b.onlyScore(t, p))
	assert.Equal(t, "b:1", f.record("ada").Server())
}

func TestADamagedRecordIsRefusedByNameAndKept(t *testing.T) {
	f := newFleet(t)
	a := f.matches["a:1"]
	_, err := f.store.Write(t.Context(), []store.Record{{Player: "ada", State: store.Free, Character: []byte("no save")}})
	require.NoError(t, err)
	f.store.damaged = "bo"
	assert.ErrorContains(t, f.enter("ada", "a:1").Err(), `the stored character of "ada" cannot be opened: the saved character is damaged`)
	assert.ErrorContains(t, f.enter("bo", "a:1").Err(), `the stored character of "bo" is damaged`)
	assert.ErrorContains(t, f.enter("c\x00", "a:1").Err(), "cannot be stored")
	f.run(10 * time.Second)
	assert.Equal(t, "no save", string(f.record("ada").Character))
	assert.Equal(t, store.Free, f.record("ada").State)
	assert.Zero(t, f.record("bo").Version)
	assert.Contains(t, a.log.String(), "sector 7 is bad")
	stats, _ := a.StoreStats()
	assert.EqualValues(t, 2, stats.Damaged)
	assert.True(t, f.enter("di", "a:1").Joined())
}

func TestAClientThatNeverJoinsGivesItsLeaseBack(t *testing.T) {
	f := newFleet(t)
	f.scorer(7).Close(session.Goodbye)
	f.run(time.Second)
	before, p := f.record("ada"), f.dial(f.newPlayer(f.ticket("ada")), "a:1")
	for f.record("ada").State != store.Held {
		f.run(frame)
	}
	p.Close("changed its mind")
	f.run(500 * time.Millisecond)
	before.Version += 2
	assert.Equal(t, before, f.record("ada"))
	assert.Equal(t, 7, f.matches["a:1"].onlyScore(t, f.join(p, "a:1")))
}

func TestInAnotherLevelACharacterGoesWherePlaceSays(t *testing.T) {
	slab := func(x float64) *collision.Mesh {
		mesh, err := collision.NewMesh(collision.Box(mgl64.Vec3{x - 5, 9, -5}, mgl64.Vec3{x + 5, 10, 5}))
		require.NoError(t, err)
		return mesh
	}
	lift := collision.Body{Name: "lift", Mesh: slab(0), Path: collision.Shuttle{To: mgl64.Vec3{0, 3, 0}, Period: 10 * time.Second}}
	for _, first := range []*collision.Level{{Solid: slab(0)}, {Bodies: []collision.Body{lift}}} {
		f := newFleet(t)
		here, there := systems.Movement{Level: first}, systems.Movement{Level: &collision.Level{Solid: slab(100)}}
		a, b := f.start("a:1", here), f.start("b:1", there)
		for m, place := range map[*match]mgl64.Vec3{a: {0, 11, 0}, b: {100, 10, 2}} {
			m.Place = func(keeper.Player, systems.Applicant) (systems.Admission, error) {
				return systems.Admission{Position: place, Yaw: place[2]}, nil
			}
		}
		p := f.join(f.newPlayer(f.ticket("ada"), here), "a:1")
		a.score(7)
		require.Equal(t, len(first.Bodies), int(ecs.Get[components.Movement](a.app, a.characters()[0]).Deck))
		require.NoError(t, a.Send(p.Stats().Client, "b:1"))
		f.run(time.Second)
		p = f.join(f.newPlayer(p.Token, there), "b:1")
		assert.Equal(t, 7, b.onlyScore(t, p))
		state := ecs.Get[components.Movement](b.app, b.characters()[0])
		assert.InDelta(t, 0, state.Position.Sub(mgl64.Vec3{100, 10, 2}).Len(), 0.05)
		assert.InDelta(t, 2, state.Yaw, 0.01)
		assert.True(t, state.Grounded())
		assert.Empty(t, p.corrections.Events)
	}
}

func TestADrainWaitsForAPlayerInItsGraceAndLetsItBackIn(t *testing.T) {
	f := newFleet(t)
	a, p := f.matches["a:1"], f.scorer(7)
	p.cut(t)
	f.run(5 * time.Second)
	require.True(t, a.Drain())
	assert.ErrorContains(t, f.enter("bo", "a:1").Err(), "taking no new connections")
	assert.False(t, a.Drained())
	assert.Equal(t, 7, a.onlyScore(t, f.join(p, "a:1")))
	a.score(8)
	p.cut(t)
	f.run(15 * time.Second)
	assert.True(t, a.Drained())
	assert.Equal(t, 8, f.matches["b:1"].onlyScore(t, f.enter("ada", "b:1")))
}

func TestARedialAtAnyMomentOfAHandOverIsAdmitted(t *testing.T) {
	for after := time.Duration(0); after < time.Second; after += effort.Pick(9*frame, 3*frame) {
		for _, server := range []string{"a:1", "b:1"} {
			f := newFleet(t)
			p := f.dial(f.sentOn(500), "b:1")
			sent := p.Token
			f.run(after)
			if p.cut(t); server == "a:1" && p.Token != sent {
				continue // it has arrived, and knows only b:1
			}
			f.dial(p, server)
			f.run(6 * time.Second)
			assert.Equal(t, 500, f.matches[server].onlyScore(t, p), "%s after %v", server, after)
		}
	}
}

func TestCloseNamesAPlayerWhoseCharacterCannotBeSaved(t *testing.T) {
	f := newFleet(t)
	a := f.matches["a:1"]
	f.scorer(7)
	f.run(4 * time.Second)
	ecs.Get[components.Movement](a.app, a.characters()[0]).Position[0] = math.NaN()
	err := a.Close()
	assert.ErrorContains(t, err, `1 players, ["ada"]`)
	assert.ErrorContains(t, err, "saving a character")
	assert.Equal(t, store.Free, f.record("ada").State)
}

func TestCloseNamesAPlayerWhomAnotherServerHasTaken(t *testing.T) {
	f := newFleet(t)
	a := f.matches["a:1"]
	f.scorer(7)
	f.run(4 * time.Second)
	a.score(8)
	delete(f.matches, "a:1") // it stalls
	assert.Equal(t, 7, f.matches["b:1"].onlyScore(t, f.enter("ada", "b:1")))
	err := a.Close()
	assert.ErrorContains(t, err, `1 players, ["ada"]`)
	assert.ErrorContains(t, err, "another server")
}

func TestARecordThatIsDamagedInPlayRefusesItsPlayerByName(t *testing.T) {
	f := newFleet(t)
	a, p := f.matches["a:1"], f.scorer(7)
	_, err := f.store.Write(t.Context(), []store.Record{f.record("ada")}) // so that the next write fails
	require.NoError(t, err)
	f.store.damaged = "ada"
	p.Close(session.Goodbye)
	f.run(time.Second)
	again := f.enter("ada", "a:1")
	assert.ErrorContains(t, again.Err(), `the stored character of "ada" is damaged`)
	f.store.damaged = ""
	assert.Equal(t, 7, a.onlyScore(t, f.join(again, "a:1")))
}
