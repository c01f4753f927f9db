package record_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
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
	"github.com/surefoot-go/surefoot/systems"
)

const ms = time.Millisecond

var rough = simlink.Conditions{RTT: 150 * ms, Jitter: 40 * ms, Loss: 0.1, Duplicates: 0.03}

// host is a real server, which is the same in the match and in its replay.
type host struct {
	app     *ecs.App
	server  *systems.Server
	history []string
}

func newHost(t testing.TB, listener net.Listener, clients, workers int) *host {
	h := &host{server: &systems.Server{
		Listener: listener,
		Workers:  workers,
		Limits:   systems.Limits{Clients: clients, IdleTimeout: 2 * time.Second, HandshakeTimeout: 3 * time.Second},
		Admit: func(a systems.Applicant) (systems.Admission, error) {
			if a.Token == "banned" {
				return systems.Admission{}, errors.New("banned")
			}
			return systems.Admission{Position: mgl64.Vec3{2 * float64(a.Client), 0, 0}}, nil
		},
	}}
	var err error
	h.app, err = ecs.New(h.server)
	require.NoError(t, err)
	if workers > 1 {
		t.Cleanup(func() { h.server.Close("done") })
	}
	ecs.On(h.app, func(_ ecs.Entity, e systems.Joined) { h.history = append(h.history, fmt.Sprint(h.server.Time(), e)) })
	ecs.On(h.app, func(_ ecs.Entity, e systems.Left) { h.history = append(h.history, fmt.Sprint(h.server.Time(), e)) })
	return h
}

func (h *host) kick(note []byte) error {
	return h.server.Disconnect(components.ClientID(note[0]), "kicked")
}

func (h *host) digest() (sum uint64) {
	ecs.Each(h.app, func(_ ecs.Entity, m *components.Movement) {
		for _, x := range m.Position {
			sum = sum*31 + math.Float64bits(x)
		}
	})
	return sum
}

type bot struct {
	app    *ecs.App
	client *systems.Client
	link   *simlink.Link
}

// match runs bots at 125 frames a second, against a server whose ticks are uneven.
type match struct {
	*host
	t        testing.TB
	network  *simlink.Network
	recorder *record.Recorder
	file     bytes.Buffer
	bots     []bot
	random   *rand.Rand
	due      time.Duration
}

func newMatch(t testing.TB, clients, workers int) *match {
	m := &match{t: t, network: simlink.New(7), random: rand.New(rand.NewPCG(7, 0))}
	var err error
	m.recorder, err = record.NewRecorder(m.network, &m.file, record.Config{})
	require.NoError(t, err)
	m.host = newHost(t, m.recorder, clients, workers)
	return m
}

func (m *match) dial(token string) bot {
	link, err := m.network.Dial(rough)
	require.NoError(m.t, err)
	b := bot{link: link, client: &systems.Client{Conn: link, Token: token}}
	b.app, err = ecs.New(b.client)
	require.NoError(m.t, err)
	m.bots = append(m.bots, b)
	return b
}

func (m *match) run(d time.Duration) {
	const frame = 8 * ms
	for range d / frame {
		m.network.Advance(frame)
		for _, b := range m.bots {
			if e, ok := b.client.Character(); ok {
				input := ecs.Get[components.Input](b.app, e)
				if input.Yaw += m.random.Float64(); m.random.IntN(40) == 0 {
					input.Stick, input.Jump = mgl64.Vec2{m.random.Float64() - 0.5, m.random.Float64() - 0.5}, m.random.IntN(4) == 0
				}
			}
			if err := b.app.Update(frame); err != nil {
				require.ErrorAs(m.t, err, new(*net.ClosedError))
			}
		}
		if m.due += frame; m.due >= 16*ms && m.random.IntN(10) > 0 {
			require.NoError(m.t, m.recorder.Tick(m.due, func(dt time.Duration) error {
				defer func() { m.recorder.State(m.digest()) }()
				return m.app.Update(dt)
			}))
			m.due = 0
		}
	}
}

// eventful plays a match in which all that can happen to a connection does.
func eventful(t testing.TB) *match {
	m := newMatch(t, 7, 1)
	steady, leaver, kicked, silent, flooder, banned := m.dial("a"), m.dial("b"), m.dial("c"), m.dial("d"), m.dial("e"), m.dial("banned")
	mute, err := m.network.Dial(rough)
	require.NoError(t, err)
	extra := m.dial("one too many")
	m.run(2 * time.Second)
	for size := range 40 {
		junk := make([]byte, size)
		for i := range junk {
			junk[i] = byte(m.random.Uint32())
		}
		require.NoError(t, errors.Join(steady.link.SendDatagram(junk), mute.SendDatagram(junk)))
	}
	leaver.client.Close("bye")
	m.recorder.Note([]byte{3})
	require.NoError(t, m.kick([]byte{3}))
	silent.link.Outage(3 * time.Second)
	steady.link.Stall(1700 * ms)
	for range 12 {
		require.NoError(t, flooder.link.SendMessage(make([]byte, net.MaxMessage)))
	}
	m.run(2 * time.Second)
	late := m.dial("late")
	m.run(3 * time.Second)

	for want, err := range map[string]error{
		"kicked": kicked.client.Err(), "timed out": silent.client.Err(), "packets a second": flooder.client.Err(),
		"banned": banned.client.Err(), "full": extra.client.Err(),
	} {
		require.ErrorContains(t, err, want)
	}
	require.True(t, steady.client.Joined() && late.client.Joined())
	require.NotZero(t, m.server.Totals().Corrections)
	require.NotZero(t, m.server.Totals().Malformed)
	require.NoError(t, m.recorder.Close())
	return m
}

// replay calls meddle, if it is set, before each tick.
func replay(t testing.TB, file []byte, clients int, meddle func(h *host, tick int)) (*host, error) {
	player, err := record.NewPlayer(bytes.NewReader(file))
	require.NoError(t, err)
	h, tick := newHost(t, player, clients, 1), 0
	return h, player.Play(func(dt time.Duration) error {
		if tick++; meddle != nil {
			meddle(h, tick)
		}
		for _, note := range player.Notes() {
			require.NoError(t, h.kick(note))
		}
		defer func() { player.State(h.digest()) }()
		return h.app.Update(dt)
	})
}

func TestARealMatch(t *testing.T) {
	m := eventful(t)
	file := m.file.Bytes()

	t.Run("replays bit for bit", func(t *testing.T) {
		h, err := replay(t, file, 7, nil)
		require.NoError(t, err)
		assert.Len(t, h.history, 6+4)
		assert.Equal(t, m.history, h.history)
		assert.Equal(t, m.server.Totals(), h.server.Totals())
		assert.Equal(t, m.server.Clients(nil), h.server.Clients(nil))
		assert.Equal(t, m.digest(), h.digest())
	})
	t.Run("plays up to a cut", func(t *testing.T) {
		h, err := replay(t, file[:len(file)*2/3], 7, nil)
		var fault *record.FaultError
		require.ErrorAs(t, err, &fault)
		assert.False(t, fault.Damaged)
		assert.Greater(t, fault.Time, time.Second)
		assert.Equal(t, h.server.Time(), fault.Time)
		assert.Equal(t, m.history[:len(h.history)], h.history)
	})
	t.Run("names a connection that another setting treats otherwise", func(t *testing.T) {
		_, err := replay(t, file, 6, nil)
		var mismatch *record.MismatchError
		require.ErrorAs(t, err, &mismatch)
		assert.Equal(t, [2]int64{1, 7}, [2]int64{mismatch.Tick, mismatch.Conn})
		assert.NotEmpty(t, mismatch.Addr)
	})
	t.Run("names the tick in which one bit of state differs", func(t *testing.T) {
		_, err := replay(t, file, 7, func(h *host, tick int) {
			if e, ok := h.server.Character(1); ok && tick == 300 {
				x := &ecs.Get[components.Movement](h.app, e).Position[0]
				*x = math.Nextafter(*x, math.Inf(1))
			}
		})
		var mismatch *record.MismatchError
		require.ErrorAs(t, err, &mismatch)
		assert.EqualValues(t, 300, mismatch.Tick)
	})
}

// BenchmarkReplay also reports the size of a recording.
func BenchmarkReplay(b *testing.B) {
	const clients, seconds = 32, 30
	m := newMatch(b, clients, 1)
	for range clients {
		m.dial("")
	}
	m.run(seconds * time.Second)
	require.NoError(b, m.recorder.Close())
	for b.Loop() {
		_, err := replay(b, m.file.Bytes(), clients, nil)
		require.NoError(b, err)
	}
	b.ReportMetric(float64(m.file.Len())/clients/seconds, "file-B/client/s")
	b.ReportMetric(float64(m.server.Totals().BytesIn)/clients/seconds, "received-B/client/s")
}
