package bake_test

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/bake"
	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	ms     = time.Millisecond
	second = time.Second
	// tipped is a Blender rig: its root bone has Z up.
	tipped = `[{"name":"Rig","children":[1]},{"name":"root","rotation":[-0.70710678,0,0,0.70710678],"children":[2]},{"name":"hips"}]`
)

type pose struct {
	time   time.Duration
	offset vec
	yaw    float64
}

func poseAt(clip forced.Clip, t time.Duration) pose {
	to := max(1, slices.IndexFunc(clip.Curve, func(key forced.Key) bool { return key.Time >= t }))
	a, b := clip.Curve[to-1], clip.Curve[to]
	share := float64(t-a.Time) / float64(b.Time-a.Time)
	return pose{t, exact.Lerp(a.Offset, b.Offset, share), exact.Mix(clip.Yaws[to-1], clip.Yaws[to], share)}
}

var unitTime = floats{0, 1}

func TestAClipStartsAtItsFirstKey(t *testing.T) {
	bakeFrom := func(start float32) forced.Clip {
		files := acting(
			channel{0, "translation", "", floats{start + 0.25, start + 1}, floats{0, 0, 0, 0, 0, 3}},
			channel{0, "rotation", "", floats{start, start + 1}, turns(1, 0, 0)},
			channel{0, "scale", "", floats{0}, floats{1, 1, 1}},
		).files()
		return must(bake.Move(files, "hero.glb", "Act", bake.Options{}))
	}
	assert.Equal(t, []forced.Key{{}, {Time: 250 * ms}, {Time: second, Offset: vec{0, 0, -3}}}, []forced.Key(bakeFrom(4).Curve))
	assert.Equal(t, bakeFrom(0), bakeFrom(4))
}

func TestMove(t *testing.T) {
	const h = math.Sqrt2 / 2
	for name, c := range map[string]struct {
		model   model
		options bake.Options
		// want ends with the clip's end.
		want []pose
	}{
		"glTF's front and left are ours": {model: acting(slide(0, 1, 2, 3)), want: []pose{{second / 2, vec{-0.5, 1, -1.5}, 0}, {second, vec{-1, 2, -3}, 0}}},
		"a model that faces -Z":          {acting(slide(0, 1, 0, -3)), bake.Options{Facing: 180}, []pose{{second, vec{1, 0, -3}, 0}}},
		"a model that faces +X":          {acting(slide(0, 3, 0, 0)), bake.Options{Facing: 90}, []pose{{second, vec{0, 0, -3}, 0}}},
		"centimetres with Z up": {
			acting(slide(0, 0, -300, 100), channel{0, "rotation", "", unitTime, turns(2, 0, 40)}),
			bake.Options{File: collision.FileOptions{Scale: 0.01, ZUp: true}}, []pose{{second, vec{0, 1, -3}, 40}},
		},
		"a late start, away from the origin, in a longer clip": {
			model: acting(channel{0, "translation", "LINEAR", floats{0.5, 1}, floats{7, 1, 7, 7, 1, 9}}, channel{0, "weights", "", floats{0, 2}, unitTime}),
			want:  []pose{{500 * ms, vec{}, 0}, {second, vec{0, 0, -2}, 0}, {2 * second, vec{0, 0, -2}, 0}},
		},
		"steps": {
			model: acting(channel{0, "translation", "STEP", floats{0, 0.5, 1}, floats{0, 0, 0, 0, 0, 1, 0, 0, 3}}),
			want:  []pose{{499 * ms, vec{}, 0}, {500 * ms, vec{0, 0, -1}, 0}, {999 * ms, vec{0, 0, -1}, 0}, {second, vec{0, 0, -3}, 0}},
		},
		// z is t³, and x is t(2 - t), which only its tangents show. The outer tangents count for nothing.
		"a spline": {
			model: acting(channel{0, "translation", "CUBICSPLINE", floats{0, 2}, floats{9, 9, 9, 0, 0, 0, 2, 0, 0, -2, 0, 12, 0, 0, 8, 9, 9, 9}}),
			want:  []pose{{300 * ms, vec{-0.51, 0, -0.027}, 0}, {1500 * ms, vec{-0.75, 0, -3.375}, 0}, {2 * second, vec{0, 0, -8}, 0}},
		},
		"a spline of rotations": {
			model: acting(channel{0, "rotation", "CUBICSPLINE", unitTime, floats{0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, h, 0, h, 0, 0, 0, 0}}),
			want:  []pose{{250 * ms, vec{}, 13.209}, {500 * ms, vec{}, 45}, {second, vec{}, 90}},
		},
		"a spin at a steady rate": {
			model: acting(channel{0, "rotation", "", floats{0, 1, 2, 3}, turns(1, 30, -120, -270, -420)}),
			want:  []pose{{200 * ms, vec{}, -30}, {3 * second, vec{}, -450}},
		},
		"the short way round": {model: acting(channel{0, "rotation", "", unitTime, turns(1, 0, 300)}), want: []pose{{250 * ms, vec{}, -15}, {second, vec{}, -60}}},
		"rotations in bytes":  {model: acting(channel{0, "rotation", "", unitTime, []int8{0, 0, 0, 127, 0, -90, 0, 90}}), want: []pose{{second, vec{}, -90}}},
		"rotations in shorts": {model: acting(channel{0, "rotation", "", unitTime, []int16{0, 0, 0, 32767, 0, 23170, 0, 23170}}), want: []pose{{second, vec{}, 90}}},
		"a somersault has no yaw": {
			model: acting(channel{0, "rotation", "", floats{0, 1, 2, 3}, floats{0, 0, 0, 1, 0.866, 0.001, 0, 0.5, 0.866, 0.001, 0, -0.5, 0, 0, 0, -1}}),
			want:  []pose{{3 * second, vec{}, 0}},
		},
		"a bone whose axes are tipped": {
			model: model{nodes: tipped, channels: []channel{slide(1, 0, 0, 5), slide(2, 1, 1, 1), {1, "rotation", "", unitTime, floats{-h, 0, 0, h, -0.5, 0.5, 0.5, 0.5}}}},
			want:  []pose{{second, vec{0, 0, -5}, 90}},
		},
		"a parent that is turned and scaled": {
			model: model{nodes: `[{"children":[1],"rotation":[0.70710678,0,0,0.70710678],"scale":[0.01,0.01,0.01]},{}]`, channels: []channel{slide(1, 0, 400, 0)}},
			want:  []pose{{second, vec{0, 0, -4}, 0}},
		},
		"a parent that mirrors, by a matrix": {
			model: model{nodes: `[{"children":[1],"matrix":[-1,0,0,0,0,1,0,0,0,0,1,0,5,5,5,1]},{}]`, channels: []channel{slide(1, 1, 0, 0), {1, "rotation", "", unitTime, turns(1, 0, 50)}}},
			want:  []pose{{second, vec{1, 0, 0}, -50}},
		},
		"a parent that swings and grows": {
			model{nodes: `[{"children":[1]},{"name":"arm","translation":[0,0,1]}]`, channels: []channel{
				{0, "rotation", "", unitTime, turns(1, 0, 90)}, {0, "scale", "", unitTime, floats{1, 1, 1, 3, 3, 3}},
			}},
			bake.Options{Root: "arm"}, []pose{{500 * ms, vec{-2 * h, 0, 1 - 2*h}, 45}, {second, vec{-3, 0, 1}, 90}},
		},
		"a root under a node with still keys": {
			model: model{nodes: tipped, channels: []channel{slide(0, 0, 0, 0), {0, "rotation", "", unitTime, []int8{0, 0, 0, 126, 0, 0, 0, -126}}, slide(1, 0, 0, 2)}},
			want:  []pose{{second, vec{0, 0, -2}, 0}},
		},
		"the root among nodes that move": {
			model: model{nodes: `[{"name":"sword"},{"name":"hero:Root"}]`, channels: []channel{slide(0, 9, 9, 9), slide(1, 0, 0, 2)}},
			want:  []pose{{second, vec{0, 0, -2}, 0}},
		},
		"a clip on the spot": {model{nodes: tipped, channels: []channel{slide(2, 1, 1, 1)}}, bake.Options{Root: "root"}, []pose{{second, vec{}, 0}}},
		"a pointer, decimal indices and Draco meshes": {
			model: model{channels: []channel{slide(0, 0, 0, 2)}, extra: object{
				"extensionsRequired": []string{"KHR_draco_mesh_compression", "KHR_animation_pointer"},
				"animations": json.RawMessage(`[{"name":"Act","samplers":[{"input":0.0,"output":1.0}],"channels":[
					{"sampler":0,"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"/nodes/0/translation"}}}}]}]`),
			}},
			want: []pose{{second, vec{0, 0, -2}, 0}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			clip, err := bake.Move(c.model.files(), "art/hero.gltf", "Act", c.options)
			require.NoError(t, err)
			assert.Equal(t, clip, must(bake.Move(c.model.files(), "hero.glb", "Act", c.options)))
			assert.Equal(t, c.want[len(c.want)-1].time, clip.Curve[len(clip.Curve)-1].Time)
			for _, want := range c.want {
				got := poseAt(clip, want.time)
				assert.InDeltaSlice(t, want.offset[:], got.offset[:], 2e-4, "%v", got)
				assert.InDelta(t, want.yaw, got.yaw, 0.01, "%v", got)
			}
			_, err = ecs.New(&systems.Server{}, clip)
			assert.NoError(t, err)
		})
	}
}

func TestAStraightMoveKeepsTwoKeys(t *testing.T) {
	want := forced.Clip{Name: "Act", Curve: forced.Curve{{}, {Time: second, Offset: vec{0, 0, -0.3}}}, Yaws: []float64{0, 0}}
	assert.Equal(t, want, must(bake.Move(acting(slide(0, 0, 0, 0.3)).files(), "hero.glb", "Act", bake.Options{})))
}

// .ci/determinism runs this on every target.
func TestTheBitsArePinned(t *testing.T) {
	files := model{nodes: tipped, channels: []channel{
		{0, "rotation", "", floats{0, 0.7}, floats{0.1, 0.2, 0.1, 0.9, 0.2, -0.8, 0.3, 0.4}},
		{1, "translation", "CUBICSPLINE", unitTime, floats{0, 0, 0, 0.3, 0.1, 0, 1, 2, 9, 4, 0, 1, 1.7, 0, 4.1, 0, 0, 0}},
	}}.files()
	clip := must(bake.Move(files, "hero.glb", "Act", bake.Options{Root: "root", Facing: 33}))
	assert.Equal(t, uint32(0xfa5af5da), crc32.ChecksumIEEE(fmt.Appendf(nil, "{%v %v %v}", clip.Name, clip.Curve, clip.Yaws)))
}

func TestTurn(t *testing.T) {
	for _, side := range []float64{1, -1} {
		winding := acting(channel{0, "rotation", "", floats{0, 0.1, 0.5, 0.6, 0.9}, turns(1, 0, -5*side, 95*side, 90*side, 90*side)})
		step, err := bake.Turn(winding.files(), "hero.glb", "Act", bake.Options{})
		require.NoError(t, err)
		assert.Equal(t, 90.0, step.Angle)
		assert.Equal(t, 300*ms, step.Recovery)
		assert.Equal(t, []turninplace.Key{{Remaining: 90}, {Time: 100 * ms, Remaining: 95}, {Time: 500 * ms, Remaining: -5}, {Time: 600 * ms}}, step.Curve)
		_, err = ecs.New(&systems.Server{}, turninplace.Plugin{Steps: []turninplace.Step{step}})
		assert.NoError(t, err)
	}
	_, err := bake.Turn(acting(slide(0, 0, 0, 1)).files(), "hero.glb", "Act", bake.Options{})
	assert.EqualError(t, err, `load hero.glb: clip "Act" turns its root by 0 degrees, want 1 to 360`)
}

func TestErrorsNameTheCause(t *testing.T) {
	ahead := slide(0, 0, 0, 1)
	with := func(key, value string) model {
		return model{channels: []channel{ahead}, extra: object{key: json.RawMessage(value)}}
	}
	moving := func(interpolation string, times, values floats) model {
		return acting(channel{0, "translation", interpolation, times, values})
	}
	var deep strings.Builder
	for i := range 30 {
		deep.WriteString(string(must(json.Marshal(object{"children": []int{i + 1}}))) + ",")
	}
	for want, m := range map[string]model{
		`no clip is named "Act": the clips are ["Run" "act"]`: with("animations", `[{"name":"Run"},{"name":"act"}]`),
		`more than one clip is named "Act"`:                   with("animations", `[{"name":"Act"},{"name":"Act"}]`),
		"the file has no animations":                          with("animations", `null`),
		`animations: not valid glTF 2.0: unexpected number`:   with("animations", `[{"name":7}]`),
		"sampler 3 is out of range":                           with("animations", `[{"name":"Act","channels":[{"sampler":3}]}]`),
		"meshopt compression":                                 with("extensionsRequired", `["EXT_meshopt_compression"]`),
		"more than 4000000 keys":                              with("accessors", `[{"componentType":5126,"type":"SCALAR","count":2000000000}]`),
		"its own ancestor":                                    with("nodes", `[{"children":[0]}]`),
		"may not have a matrix":                               with("nodes", `[{"matrix":[2,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}]`),
		"node 5 is out of range":                              acting(slide(5, 0, 0, 1)),
		`"hips": two channels animate its translation`:        acting(ahead, ahead),
		"it moves no node":                                    acting(slide(0, 0, 0, 0)),
		"out of range: check FileOptions.Scale":               acting(slide(0, 0, 0, 1e9)),
		"not a unit quaternion":                               acting(channel{0, "rotation", "", unitTime, floats{0, 0, 0, 1, 0, 0, 0, 0}}),
		"value 1 is [0 0 NaN 0], which is not finite":         acting(slide(0, 0, 0, float32(math.NaN()))),
		"it has no key after time 0":                          moving("", floats{0}, floats{0, 0, 1}),
		"key 1 is at 1 s, want 2 to 3600":                     moving("", floats{2, 1}, make(floats, 6)),
		"has 2 values, want 6 for 2 CUBICSPLINE keys":         moving("CUBICSPLINE", unitTime, make(floats, 6)),
		`interpolation "BEZIER"`:                              moving("BEZIER", unitTime, make(floats, 6)),
		`set Options.Root to one of ["a" "b"]`:                {nodes: `[{"name":"a"},{"name":"b"}]`, channels: []channel{ahead, slide(1, 1, 0, 0)}},
		`the bone "root" stands still`:                        {tipped, []channel{slide(2, 1, 0, 0)}, object{"skins": []object{{"joints": []int{1, 2}}}}},
		"posed more than 8000000 times": {
			nodes: "[" + deep.String() + "{}]", channels: []channel{{30, "translation", "", floats{0, 3600}, floats{0, 0, 0, 0, 0, 1}}},
		},
	} {
		_, err := bake.Move(m.files(), "hero.glb", "Act", bake.Options{})
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "hero.glb")
	}
	for want, options := range map[string]bake.Options{
		`Options.Root is "pelvis", the name of 0 nodes: the nodes are ["hips"]`: {Root: "pelvis"},
		"Options.Facing is NaN": {Facing: math.NaN()},
		"FileOptions.MaxBytes":  {File: collision.FileOptions{MaxBytes: 99}},
	} {
		_, err := bake.Move(acting(ahead).files(), "hero.glb", "Act", options)
		assert.ErrorContains(t, err, want)
	}
}

func TestABakedClipPlaysWithNoCorrection(t *testing.T) {
	files := acting(
		channel{0, "translation", "CUBICSPLINE", unitTime, floats{0, 0, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 1, 0, 4, 0, 0, 0}},
		channel{0, "rotation", "", floats{0, 0.5, 1}, turns(1, 0, 130, 200)}).files()
	match, err := harness.New(harness.Config{Seed: 3, Plugins: func() []ecs.Plugin {
		settings := components.DefaultSettings()
		settings.Facing = components.TurnToMovement
		return []ecs.Plugin{systems.Movement{Settings: &settings}, must(bake.Move(files, "hero.glb", "Act", bake.Options{}))}
	}})
	require.NoError(t, err)
	config := harness.PlayerConfig{Link: simlink.Conditions{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.03}}
	owner, viewer := must(match.Join(config)), must(match.Join(config))
	require.NoError(t, forced.Apply(match.App, owner.OnServer(), systems.Acknowledged(), forced.Options{}, forced.Along("Act", 90)))
	require.NoError(t, match.Run(2*second))
	for _, shown := range []*components.Shown{harness.Own[components.Shown](owner), harness.Seen[components.Shown](viewer, owner.OnServer())} {
		assert.InDeltaSlice(t, []float64{-4, 0, 1}, shown.Position[:], 0.01)
		assert.InDelta(t, -70, shown.Yaw, 0.01)
	}
	assert.Empty(t, owner.Corrections)
}
