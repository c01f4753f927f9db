package save_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/save"
)

var writeSave = flag.String("write-save", "", "write a save of this build to a file, for a new version of the format")

// Every release must open this file whole. So renaming a field of the framework's, or of a shipped plugin's, breaks it.
func TestTheCommittedSaveOpens(t *testing.T) {
	o := start(t, rpg()...)
	if *writeSave != "" {
		require.NoError(t, os.WriteFile(*writeSave, o.save(o.busyKnight()), 0o644))
	}
	data, err := os.ReadFile("testdata/knight-v1.save")
	require.NoError(t, err)
	e := o.load(data)
	assert.InDelta(t, 41, ecs.Get[stamina.State](o.app, e).Value, 1e-9)
	assert.Equal(t, 2500*time.Millisecond, modifier.List(o.app, e, nil)[0].Left)
	assert.Equal(t, score{7}, *ecs.Get[score](o.app, e))
	o.run(3 * time.Second)
	// The roll's (3, -5) turned by 30 degrees, and half a metre more, from (1, 2).
	assert.InDelta(t, 1.598, o.movement(e).Position[0], 0.002)
	assert.InDelta(t, -3.830, o.movement(e).Position[2], 0.002)
}

func TestEveryCutAndEveryFlippedBitIsRefused(t *testing.T) {
	o := start(t, rpg()...)
	data := o.save(o.busyKnight())
	refused := func(damaged []byte) {
		saved, err := save.Open(o.app, damaged)
		require.ErrorIs(t, err, save.ErrDamaged)
		require.Nil(t, saved)
	}
	for i := range data {
		refused(data[:i])
		for bit := range 8 {
			flipped := slices.Clone(data)
			flipped[i] ^= 1 << bit
			refused(flipped)
		}
	}
	refused(append(data, 0))
	refused(save.Seal([]byte(`{"Kind": 3}`)))
	refused(save.Seal(bytes.Repeat([]byte(" "), 5<<20)))
}

func TestALaterVersionIsNamed(t *testing.T) {
	data := save.Seal([]byte("{}"))
	data = data[:len(data)-4]
	data[8] = 2
	_, err := save.Open(start(t).app, binary.LittleEndian.AppendUint32(data, save.Checksum(data)))
	require.ErrorIs(t, err, save.ErrVersion)
	assert.ErrorContains(t, err, "version 2")
}

func TestStateThatTheMotorCannotRunIsRefused(t *testing.T) {
	o := start(t)
	for fields, want := range map[string]string{
		`"components.Movement": {"Position[0]": 1e30}`: "position",
		`"components.Movement": {"Capsule.Radius": 0}`: "Capsule.Radius",
		`"components.Movement": {"Mode": 200}`:         "mode",
		`"components.Settings": {"Gravity": -1}`:       "Gravity",
	} {
		saved, err := save.Open(o.app, save.Seal([]byte(`{"Fields": {`+fields+`}}`)))
		assert.ErrorContains(t, err, want)
		assert.Nil(t, saved)
	}
}

// FuzzOpen changes the text inside a save too, where the checksum would stop it.
func FuzzOpen(f *testing.F) {
	seed := start(f, rpg()...)
	data := seed.save(seed.busyKnight())
	text, err := save.Unseal(data)
	require.NoError(f, err)
	f.Add(data)
	f.Add(text)
	f.Add([]byte(`{"Mode":"ladder","Deck":{"Name":"x"},"Parts":{"modifiers":[{"Kind":"hex","Held":{"Value":255,"Count":255}}],"forced":{"Curves":{"9":"roll"}}}}`))
	f.Add([]byte(`{"Fields":{"forced.State":{"count":4,"moves[0].Legs":9},"components.Movement":{"Velocity[0]":1e300,"Mode":9}},"Parts":{"forced":{}}}`))
	o := start(f, sequel()...)
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, data := range [][]byte{input, save.Seal(input)} {
			saved, _ := save.Open(o.app, data)
			if saved == nil {
				continue
			}
			e, err := saved.Spawn()
			require.NoError(t, err)
			ecs.Get[components.Input](o.app, e).Stick[0] = 1
			for range 3 {
				_ = o.app.Update(tick) // absurd figures may overflow, which is mended and reported
			}
			require.NoError(t, o.Despawn(e))
			_ = o.app.Update(tick)
		}
	})
}

func BenchmarkSave(b *testing.B) {
	o := start(b, rpg()...)
	e := o.busyKnight()
	for b.Loop() {
		b.ReportMetric(float64(len(o.save(e))), "bytes")
	}
}

func BenchmarkOpenAndRestore(b *testing.B) {
	o := start(b, rpg()...)
	e := o.busyKnight()
	data := o.save(e)
	for b.Loop() {
		saved, err := save.Open(o.app, data)
		require.NoError(b, err)
		require.NoError(b, saved.Restore(e))
	}
}
