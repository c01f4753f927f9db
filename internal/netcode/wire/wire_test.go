package wire

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/net"
)

func TestUnwrapFindsTheNearest(t *testing.T) {
	const round = 1 << 16
	for _, near := range []int64{0, round - 1, 7 * round} {
		for _, offset := range []int64{-round / 2, -1, 0, 1, round/2 - 1} {
			assert.Equal(t, near+offset, Unwrap((near+offset)&(round-1), 16, near))
		}
	}
}

func sampleTypes(t testing.TB) *Types {
	layout, err := schema.Of(reflect.TypeFor[struct {
		Wide   float64
		Count  int32
		Narrow float32
		On     bool
	}]())
	require.NoError(t, err)
	list := []*schema.Layout{layout, layout}
	return &Types{State: layout, Spawn: make([]byte, layout.Size), Events: list, Effects: list, Responses: list}
}

func sampleCoder() *MoveCoder {
	codes := append(MoveCodes(), schema.Unsigned(1), schema.Code{Min: -1000, Max: 1000, Bits: 11}, schema.Unsigned(32))
	coder := &MoveCoder{Codes: codes, Zero: make([]uint32, len(codes))}
	coder.Restart()
	return coder
}

// recode decodes any packet and encodes it again. It returns nil for one that is refused.
func recode(t testing.TB, data []byte, types *Types) []byte {
	var r net.BitReader
	var w net.BitWriter
	state := make([]byte, len(types.Spawn))
	var write func()
	switch Open(&r, data) {
	case KindHello:
		var p Hello
		_, write = p.Read(&r), func() { p.Write(&w) }
	case KindWelcome:
		var p Welcome
		_, write = p.Read(&r), func() { p.Write(&w) }
	case KindLevel:
		var p Level
		_, write = p.Read(&r), func() { p.Write(&w) }
	case KindSwitch:
		var p Switch
		_, write = p.Read(&r, 3), func() { p.Write(&w) }
	case KindControl:
		p := Control{State: state}
		_, write = p.Read(&r, types), func() { p.Write(&w, types) }
	case KindCorrection:
		p := Correction{State: state}
		_, write = p.Read(&r, types), func() { p.Write(&w, types) }
	case KindAnnouncement:
		var p Announcement
		_, write = p.Read(&r, types), func() { p.Write(&w, types) }
	case KindSnapshot:
		var p Snapshot
		p.Read(&r)
		write = func() { p.Write(&w) }
	case KindReport:
		var p Report
		var moves net.BitWriter
		p.Read(&r, len(data))
		in, out := sampleCoder(), sampleCoder()
		for range p.Moves {
			move := make([]uint32, len(in.Codes))
			in.Read(&r, move)
			require.LessOrEqual(t, Duration(move), MaxMove)
			out.Write(&moves, move)
		}
		write = func() { p.Write(&w, &moves) }
	}
	if write == nil || r.Err() != nil {
		return nil
	}
	write()
	return w.Data()
}

func samplePackets(types *Types) (packets [][]byte) {
	var w, moves net.BitWriter
	coder := sampleCoder()
	for i := range uint32(3) {
		coder.Write(&moves, []uint32{66 + i, MaxSkew, 9, i, 0, 0, i % 2, 1000 + 40*i, 1 << 31})
	}
	state, payloads := []byte{0, 0, 0, 0, 0, 0, 0xf0, 0x3f, 7, 0, 0, 0, 0, 0, 0, 0, 1}, []Payload{{Type: 1, Number: 300, Data: [MaxPayload]byte{8: 5}}}
	for _, write := range []func(){
		func() { (&Hello{Version: Version, Token: "ticket", Facts: []Fact{{"a", "b"}}}).Write(&w) },
		func() { (&Welcome{4, 900, time.Hour, 50 * time.Millisecond, 1000}).Write(&w) },
		func() { (&Level{"keep", 77, 7}).Write(&w) },
		func() { (&Switch{2, true, time.Minute, 7}).Write(&w) },
		func() {
			(&Control{1, 5, 0, state, payloads, RecentEvents{7, payloads}, FinalEvents{make([]uint16, len(types.Events)), payloads}}).Write(&w, types)
		},
		func() { (&Correction{1, 2, 3, 4, 0, state, payloads, payloads}).Write(&w, types) },
		func() { (&Announcement{1, true, payloads}).Write(&w, types) },
		func() { (&Snapshot{Number: 5, RTT: time.Second, Owner: true, WorldLead: -time.Second}).Write(&w) },
		func() { (&Report{Moves: 3, Newest: 9, Check: Check{Claim: [3]int64{-5, 0, 1e7}}}).Write(&w, &moves) },
	} {
		write()
		packets = append(packets, slices.Clone(w.Data()))
	}
	return packets
}

func FuzzPackets(f *testing.F) {
	types := sampleTypes(f)
	for _, packet := range samplePackets(types) {
		require.Equal(f, packet, recode(f, packet, types))
		f.Add(packet)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		// Whatever is accepted has one meaning, which survives another trip.
		if once := recode(t, data, types); once != nil && len(once) <= net.MaxDatagram {
			require.Equal(t, once, recode(t, once, types))
		}
	})
}

func TestASteadyTurnIsCheapAndSurvivesTheTrip(t *testing.T) {
	var w net.BitWriter
	var sent [][]uint32
	coder, view := sampleCoder(), uint32(5000) // it wraps on the way
	for i := range uint32(16) {
		units := 56 + 27*(i%2)
		sent = append(sent, []uint32{units - 1, MaxSkew, 0, 0, 0, 0, 0, 1000, view})
		view -= 9 * units
		coder.Write(&w, sent[i])
	}
	require.Less(t, w.Len(), 16*22)

	var r net.BitReader
	r.Reset(w.Data())
	coder.Restart()
	for _, want := range sent {
		got := make([]uint32, len(want))
		coder.Read(&r, got)
		require.Equal(t, want, got)
	}
	require.NoError(t, r.End())
}
