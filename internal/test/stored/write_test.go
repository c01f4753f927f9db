package stored

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/record"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

var writeTo = flag.String("write", "", "the folder in which to write this release's files")

// recordingKey encrypts the recordings of v0.3.0 and later.
const recordingKey = "the key of every stored recording"

func TestWrite(t *testing.T) {
	if *writeTo == "" {
		t.Skip("it needs -write")
	}
	require.NoError(t, os.MkdirAll(*writeTo, 0o755))
	write := func(name string, data []byte) {
		require.NoError(t, os.WriteFile(filepath.Join(*writeTo, name), data, 0o644))
	}
	writeJSON := func(name string, value any) {
		text, err := json.Marshal(value)
		require.NoError(t, err)
		write(name, append(text, '\n'))
	}
	for _, s := range slices.Concat(scenes, heroScenes) {
		w := s.play(t)
		data, err := save.Character(w.app, w.hero)
		require.NoError(t, err)
		write(s.name+".save", data)
		want := expected{Kind: systems.KindOf(w.app, w.hero), Saved: w.describe()}
		w.run(playOn)
		want.Later = w.describe()
		writeJSON(s.name+".json", want)
	}
	recording, received := recordMatch(t)
	write("match.rec", recording)
	writeJSON("match.json", received)

	w := start(t, append(plain(t), modifier.Plugin{Instances: 21}))
	var err error
	w.hero, err = w.Spawn(mgl64.Vec3{}, 0)
	w.must(err)
	for range 7 {
		for _, kind := range []modifier.Kind{hex, modifier.Boost, modifier.Snare} {
			w.apply(kind, time.Minute)
		}
	}
	data, err := save.Character(w.app, w.hero)
	w.must(err)
	write("21-instances.save", data)
}

// tap notes the packets that a server receives, apart from the recorder.
type tap struct {
	net.Listener
	received *[]net.Packet
}

type tappedConn struct {
	net.Conn
	received *[]net.Packet
}

func (l tap) Accept() (net.Conn, bool) {
	conn, ok := l.Listener.Accept()
	if !ok {
		return nil, false
	}
	return tappedConn{conn, l.received}, true
}

func (c tappedConn) Receive() (net.Packet, bool) {
	packet, ok := c.Conn.Receive()
	if ok {
		*c.received = append(*c.received, net.Packet{Data: bytes.Clone(packet.Data), Reliable: packet.Reliable})
	}
	return packet, ok
}

// recordMatch plays 50 ticks of 20 ms with one client, which leaves in tick 45.
func recordMatch(t *testing.T) (recording []byte, received []net.Packet) {
	const dt = 20 * time.Millisecond
	var file bytes.Buffer
	network := simlink.New(1)
	recorder, err := record.NewRecorder(tap{network, &received}, &file, record.Config{Key: []byte(recordingKey), Header: []byte("seed 1"), FlushEvery: 200 * time.Millisecond})
	require.NoError(t, err)
	server, err := ecs.New(append(full(t), &systems.Server{Listener: recorder})...)
	require.NoError(t, err)
	link, err := network.Dial(simlink.Conditions{RTT: 40 * time.Millisecond})
	require.NoError(t, err)
	role := &systems.Client{Conn: link}
	client, err := ecs.New(append(full(t), role)...)
	require.NoError(t, err)
	for i := range 50 {
		network.Advance(dt)
		if own, ok := role.Character(); ok {
			ecs.Get[components.Input](client, own).Stick = mgl64.Vec2{1, 0}
		}
		switch {
		case i < 45:
			require.NoError(t, client.Update(dt))
		case i == 45:
			role.Close("bye")
		}
		require.NoError(t, recorder.Tick(dt, func(dt time.Duration) error {
			if i == 20 {
				recorder.Note([]byte("open the gate"))
				recorder.Ask(func() []byte { return []byte("noon") })
				recorder.State(42)
			}
			return server.Update(dt)
		}))
	}
	require.NoError(t, recorder.Close())
	return file.Bytes(), received
}
