package keeper_test

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/record"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/session"
	"github.com/surefoot-go/surefoot/session/keeper"
	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/systems"
	"github.com/surefoot-go/surefoot/ticket"
)

const frame = 10 * time.Millisecond

var (
	key  = ed25519.NewKeyFromSeed(make([]byte, 32))
	noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
)

type score struct{ Points int }

func shared() []ecs.Plugin {
	return []ecs.Plugin{session.Plugin{}, modifier.Plugin{}, ecs.Func("score", func(app *ecs.App) error {
		save.Component[score](app)
		return nil
	})}
}

// fleet is servers and clients on one simulated clock. Servers tick in every second frame.
type fleet struct {
	t       *testing.T
	now     time.Duration
	matches map[string]*match
	players []*player
	store   *troubled
}

type match struct {
	*keeper.Keeper
	app     *ecs.App
	server  *systems.Server
	network *simlink.Network
	update  func(time.Duration) error
	arrived *harness.Heard[keeper.Arrived]
	gone    *harness.Heard[keeper.Gone]
	log     bytes.Buffer
}

type player struct {
	*systems.Client
	app         *ecs.App
	link        *simlink.Link
	movedTo     []string
	corrections *harness.Heard[systems.Corrected]
}

func newMatch(t *testing.T, door *keeper.Keeper, listener net.Listener, more ...ecs.Plugin) *match {
	return newLimitedMatch(t, door, listener, systems.Limits{IdleTimeout: 3 * time.Second, Clients: 4}, more...)
}

func newLimitedMatch(t *testing.T, door *keeper.Keeper, listener net.Listener, limits systems.Limits, more ...ecs.Plugin) *match {
	m := &match{Keeper: door}
	m.server = &systems.Server{
		Listener: listener, Admit: door.Admit, Limits: limits,
		Logger: slog.New(slog.NewTextHandler(&m.log, &slog.HandlerOptions{Level: slog.LevelError})),
	}
	var err error
	m.app, err = ecs.New(slices.Concat(shared(), more, []ecs.Plugin{m.server, door})...)
	require.NoError(t, err)
	t.Cleanup(func() { m.server.Close("the test is over") }) // a synctest bubble must close what it has made
	m.update, m.arrived, m.gone = m.app.Update, harness.Listen[keeper.Arrived](m.app), harness.Listen[keeper.Gone](m.app)
	return m
}

func newFleet(t *testing.T) *fleet {
	f := &fleet{t: t, matches: map[string]*match{}}
	f.store = &troubled{Store: &store.Memory{Now: f.clock}}
	f.start("a:1")
	f.start("b:1")
	return f
}

// start begins a server, in place of any that had the name. That one stops as if it had been killed.
func (f *fleet) start(name string, more ...ecs.Plugin) *match {
	network := simlink.New(1)
	m := newMatch(f.t, &keeper.Keeper{
		Grace: 10 * time.Second, Key: key, Now: f.clock, Store: f.store, Blocking: true,
		Tickets: ticket.NewChecker(name, f.clock(), key.Public().(ed25519.PublicKey)),
	}, network, more...)
	m.network, f.matches[name] = network, m
	return m
}

func (f *fleet) clock() time.Time { return noon.Add(f.now) }

func (f *fleet) run(d time.Duration) {
	for range d / frame {
		f.now += frame
		for _, m := range f.matches {
			if m.network.Advance(frame); f.now%(2*frame) == 0 {
				require.NoError(f.t, m.update(2*frame))
			}
		}
		for _, p := range f.players {
			_ = p.app.Update(frame) // tests ask Err
		}
	}
}

func (f *fleet) ticket(name string) string { return f.ticketFor(name, "a:1") }

func (f *fleet) ticketFor(name, server string) string {
	token, err := ticket.Sign(key, ticket.Ticket{Player: name, Server: server, Data: "red"}, f.clock())
	require.NoError(f.t, err)
	return token
}

func (f *fleet) newPlayer(token string, more ...ecs.Plugin) *player {
	p := &player{Client: &systems.Client{Token: token}}
	var err error
	p.app, err = ecs.New(slices.Concat(shared(), more, []ecs.Plugin{p.Client})...)
	require.NoError(f.t, err)
	ecs.On(p.app, func(_ ecs.Entity, m session.Moved) { p.movedTo = append(p.movedTo, m.Address) })
	p.corrections = harness.Listen[systems.Corrected](p.app)
	f.players = append(f.players, p)
	return p
}

func (f *fleet) dial(p *player, server string) *player {
	var err error
	p.link, err = f.matches[server].network.Dial(simlink.Conditions{RTT: 120 * time.Millisecond, Loss: 0.03})
	require.NoError(f.t, err)
	require.NoError(f.t, p.Connect(p.link))
	return p
}

func (f *fleet) join(p *player, server string) *player {
	f.dial(p, server)
	f.run(2 * time.Second)
	return p
}

// cut loses all of a link's packets, its farewell too.
func (p *player) cut(t *testing.T) {
	require.NoError(t, p.link.SetConditions(simlink.Conditions{Loss: 1}))
}

func (m *match) characters() (all []ecs.Entity) {
	ecs.Each(m.app, func(e ecs.Entity, _ *components.Movement) { all = append(all, e) })
	return all
}

func TestATicketAdmitsOneClientAndARefusalSaysWhy(t *testing.T) {
	f := newFleet(t)
	a, token := f.matches["a:1"], f.ticket("ada")
	assert.True(t, f.join(f.newPlayer(token), "a:1").Joined())
	assert.Equal(t, keeper.Player{ID: "ada", Data: "red"}, a.arrived.Events[0].Player)
	assert.ErrorContains(t, f.join(f.newPlayer(token), "a:1").Err(), "has been used")
	assert.ErrorContains(t, f.join(f.newPlayer(f.ticket("bo")), "b:1").Err(), "for another server")
	assert.ErrorContains(t, f.join(f.newPlayer("bo"), "a:1").Err(), "needs a ticket")
	damaged, err := ticket.Sign(key, ticket.Ticket{Player: "cy", Server: "a:1", Character: []byte("x")}, f.clock())
	require.NoError(t, err)
	assert.ErrorContains(t, f.join(f.newPlayer(damaged), "a:1").Err(), "damaged")

	token = f.ticket("di")
	twins := []*player{f.dial(f.newPlayer(token), "a:1"), f.dial(f.newPlayer(token), "a:1")}
	f.run(2 * time.Second)
	assert.NotEqual(t, twins[0].Joined(), twins[1].Joined(), "of two at once, one plays")
	assert.Len(t, a.characters(), 2)
}

func TestADroppedPlayerComesBackToItsCharacter(t *testing.T) {
	for _, away := range []time.Duration{time.Second, 8 * time.Second} { // before and after the server notices
		f := newFleet(t)
		a, p := f.matches["a:1"], f.join(f.newPlayer(f.ticket("ada")), "a:1")
		character := a.characters()[0]
		p.cut(t)
		f.run(away)
		f.join(p, "a:1")
		own, playing := p.Character()
		require.True(t, playing)
		assert.Equal(t, systems.IDOf(a.app, character), systems.IDOf(p.app, own))
		assert.True(t, a.arrived.Events[1].Back)
		f.run(20 * time.Second)
		assert.Equal(t, []ecs.Entity{character}, a.characters())
		assert.Empty(t, a.gone.Events)
		assert.Empty(t, p.corrections.Events)
	}
}

func TestAStayEndsByGraceGoodbyeOrDisconnect(t *testing.T) {
	f := newFleet(t)
	a := f.matches["a:1"]
	a.Guests = true
	ecs.On(a.app, func(character ecs.Entity, _ keeper.Gone) {
		_, err := save.Character(a.app, character)
		assert.NoError(t, err, "a game can still store it")
	})
	late, guest := f.join(f.newPlayer(f.ticket("ada")), "a:1"), f.join(f.newPlayer("my name"), "a:1")
	f.join(f.newPlayer("bo"), "a:1").Close(session.Goodbye)
	banned := f.join(f.newPlayer(f.ticket("cy")), "a:1")
	require.NoError(t, a.server.Disconnect(banned.Stats().Client, "cheating"))
	late.cut(t)
	guest.cut(t)
	f.run(5 * time.Second)
	assert.Equal(t, []int{2, 2}, []int{a.Away(), len(a.characters())})
	f.run(10 * time.Second)
	assert.Equal(t, []int{0, 0, 4}, []int{a.Away(), len(a.characters()), len(a.gone.Events)})
	assert.ErrorContains(t, f.join(late, "a:1").Err(), "too late")
	assert.ErrorContains(t, f.join(banned, "a:1").Err(), "too late")
	assert.True(t, f.join(guest, "a:1").Joined())
	assert.Equal(t, "my name", a.arrived.Events[4].Data, "a guest starts afresh")
}

func TestANewTicketTakesOverThePlayersCharacter(t *testing.T) {
	f := newFleet(t)
	phone := f.join(f.newPlayer(f.ticket("ada")), "a:1")
	desk := f.join(f.newPlayer(f.ticket("ada")), "a:1")
	assert.ErrorContains(t, phone.Err(), "another connection")
	assert.False(t, f.join(phone, "a:1").Joined(), "the two do not take turns")
	assert.True(t, desk.Joined())
	assert.Len(t, f.matches["a:1"].characters(), 1)
}

func TestDroppingOverAndOverFillsNothing(t *testing.T) {
	f := newFleet(t)
	a := f.matches["a:1"]
	a.Guests, a.Grace = true, time.Hour
	for range 9 {
		f.join(f.newPlayer("again"), "a:1").Close("oops")
	}
	f.run(time.Second)
	assert.Len(t, a.characters(), 4)
}

// Wherever the connection is cut, the character ends up once, whole.
func TestAHandOverLosesAndDoublesNothing(t *testing.T) {
	for cutAt := -frame; cutAt < 900*time.Millisecond; cutAt += 5 * frame {
		f := newFleet(t)
		a, b, p := f.matches["a:1"], f.matches["b:1"], f.join(f.newPlayer(f.ticket("ada")), "a:1")
		character := a.characters()[0]
		ecs.Set(a.app, character, score{7})
		require.NoError(t, a.server.Teleport(character, mgl64.Vec3{3, 0, 4}))
		f.run(time.Second)
		p.corrections.Events = nil
		_, err := modifier.Boost.Apply(a.app, character, 1, time.Minute, systems.Acknowledged()) // still on its way
		require.NoError(t, err)
		if cutAt < 0 {
			p.link.Outage(time.Hour)
		}
		require.NoError(t, a.Send(p.Stats().Client, "b:1"))
		if f.run(time.Second); cutAt < 0 {
			f.join(p, "a:1")
		}
		require.Equal(t, []string{"b:1"}, p.movedTo)
		assert.Empty(t, a.characters())
		sent := p.Token

		f.dial(p, "b:1")
		f.run(max(cutAt, 0))
		p.cut(t)
		f.run(4 * time.Second)
		require.True(t, f.join(p, "b:1").Joined(), "cut at %v: %v", cutAt, p.Err())
		assert.ErrorContains(t, f.join(f.newPlayer(sent), "b:1").Err(), "has been used")
		require.Len(t, b.characters(), 1)
		there := b.characters()[0]
		assert.Equal(t, &score{7}, ecs.Get[score](b.app, there))
		assert.Equal(t, mgl64.Vec3{3, 0, 4}, ecs.Get[components.Movement](b.app, there).Position)
		assert.Greater(t, modifier.Boost.Remaining(b.app, there), 50*time.Second)
		assert.True(t, b.arrived.Events[0].Restored)
		assert.Equal(t, "red", b.arrived.Events[0].Data)
		assert.Empty(t, p.corrections.Events)
		assert.Len(t, a.gone.Events, 1)
	}
}

func TestAPlayerWhoCannotBeSentGoesOn(t *testing.T) {
	f := newFleet(t)
	a, p := f.matches["a:1"], f.join(f.newPlayer(f.ticket("ada")), "a:1")
	a.Key = nil
	assert.ErrorContains(t, a.Send(p.Stats().Client, "b:1"), "no private key")
	f.run(time.Second)
	_, playing := p.Character()
	assert.True(t, playing)
}

func TestAMatchWithTicketsReplaysWithNoKeyClockOrStore(t *testing.T) {
	f := newFleet(t)
	var file bytes.Buffer
	a := f.matches["a:1"]
	recordingKey := []byte("0123456789abcdef")
	recorder, err := record.NewRecorder(a.network, &file, record.Config{Key: recordingKey})
	require.NoError(t, err)
	sendOn := func(m *match) {
		ecs.On(m.app, func(_ ecs.Entity, arrived keeper.Arrived) {
			if arrived.Back {
				assert.NoError(t, m.Send(arrived.Client, "b:1"))
			}
		})
	}
	sendOn(a)
	a.server.Listener = recorder
	a.update = func(dt time.Duration) error { return recorder.Tick(dt, a.app.Update) }
	p := f.join(f.newPlayer(f.ticket("ada")), "a:1")
	f.join(f.newPlayer("no ticket \xff"), "a:1")
	f.store.writeErr = errors.New("no room")
	require.Error(t, f.join(f.newPlayer(f.ticket("bo")), "a:1").Err())
	f.store.writeErr = nil
	a.Drain()
	require.Error(t, f.join(f.newPlayer(f.ticket("cy")), "a:1").Err())
	p.cut(t)
	f.join(p, "a:1")
	require.NotEmpty(t, p.movedTo)
	require.True(t, f.join(p, "a:1").Joined(), "it comes back with its ticket")
	require.NoError(t, recorder.Finish(t.Context()))

	played, err := record.NewPlayer(&file, recordingKey)
	require.NoError(t, err)
	again := newMatch(t, &keeper.Keeper{Grace: a.Grace}, played)
	sendOn(again)
	require.NoError(t, played.Play(again.app.Update))
	assert.Equal(t, a.gone.Events, again.gone.Events)
}

func Example() {
	public, private, _ := ed25519.GenerateKey(nil)
	door := &keeper.Keeper{Grace: 30 * time.Second, Tickets: ticket.NewChecker("game.example:4433", time.Now(), public)}
	match, _ := harness.New(harness.Config{
		Plugins:       func() []ecs.Plugin { return []ecs.Plugin{session.Plugin{}} },
		Server:        &systems.Server{Admit: door.Admit},
		ServerPlugins: []ecs.Plugin{door},
	})
	ecs.On(match.App, func(_ ecs.Entity, a keeper.Arrived) { fmt.Println(a.ID, "plays for", a.Data) })

	token, _ := ticket.Sign(private, ticket.Ticket{Player: "ada", Server: "game.example:4433", Data: "red"}, time.Now())
	_, _ = match.Join(harness.PlayerConfig{Client: &systems.Client{Token: token}})
	// Output: ada plays for red
}

func TestAPlayerKeepsItsAccountAndMakesNoMoveAfterItsLastSave(t *testing.T) {
	type stepped struct{}
	type steps struct{ Count int32 }
	counter := ecs.Func("counter", func(app *ecs.App) error {
		state, event := systems.Predicted[steps](app), systems.Event[stepped](app)
		return systems.OnMove(app, systems.Finish, "counter", func(m *systems.Move) {
			state.Of(m).Count++
			event.Emit(m, stepped{})
		})
	})
	f := newFleet(t)
	m := f.start("a:1", counter)
	heard := harness.Listen[stepped](m.app)
	var accounts []components.Account
	ecs.On(m.app, func(e ecs.Entity, arrived keeper.Arrived) {
		accounts = append(accounts, *ecs.Get[components.Account](m.app, e))
		if arrived.Restored {
			assert.Len(t, heard.Events, int(ecs.Get[steps](m.app, e).Count))
		}
	})
	for _, name := range []string{"ada", "ada", "bob"} {
		p := f.join(f.newPlayer(f.ticket(name), counter), "a:1")
		f.run(time.Second)
		p.Close(session.Goodbye)
		f.run(time.Second)
	}
	require.Len(t, accounts, 3)
	assert.True(t, m.arrived.Events[1].Restored)
	assert.Equal(t, accounts[0], accounts[1])
	assert.NotEqual(t, accounts[0], accounts[2])
}
