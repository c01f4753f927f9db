package gltffile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

const (
	// sampleGap is the most time between samples where the motion is not straight.
	sampleGap = time.Second / 120
	// stepTime is how long a STEP key takes, since a curve has no jumps.
	stepTime = time.Millisecond
	// A motion within these metres and degrees of a straight line is one.
	straightDistance, straightYaw = 1e-4, 0.01
	// maxPoses bounds the work: a sample counts once for the root and for each node above it.
	maxPoses = 8_000_000
)

// Motion is the path of a clip's root.
type Motion struct {
	// Clip is the animation's name.
	Clip string
	// Samples run from time 0 to the clip's end. The path is straight between them.
	Samples []Sample
}

// Sample is how far the root has moved and turned since time 0, in metres with +Y up.
type Sample struct {
	Time   time.Duration
	Offset mgl64.Vec3
	// Yaw is in degrees to the left, and does not wrap.
	Yaw float64
}

// Motion follows a node through a clip. With no name for the root, it finds one.
func (s Source) Motion(clip, root string) (Motion, error) {
	f, err := s.open()
	if err != nil {
		return Motion{}, err
	}
	// Draco packs meshes alone.
	if err := checkExtensions(slices.DeleteFunc(f.ExtensionsRequired, func(name string) bool { return name == draco })); err != nil {
		return Motion{}, err
	}
	animation, err := f.findAnimation(clip)
	if err != nil {
		return Motion{}, err
	}
	samples, err := f.sample(animation, root)
	if err != nil {
		return Motion{}, fmt.Errorf("clip %.80q: %w", animation.Name, err)
	}
	return Motion{animation.Name, samples}, nil
}

func (f *file) sample(animation *animationJSON, rootName string) ([]Sample, error) {
	tops, err := f.checkHierarchy()
	if err != nil {
		return nil, err
	}
	c, err := f.openClip(animation)
	if err != nil {
		return nil, err
	}
	var root int
	if rootName == "" {
		root, err = f.findRoot(c, tops)
	} else {
		root, err = f.namedRoot(rootName)
	}
	if err != nil {
		return nil, err
	}
	r := rig{file: f, clip: c}
	for node := root; node != none; node = f.parents[node] {
		r.chain = append(r.chain, node)
	}
	return r.follow()
}

// rig poses one node through a clip.
type rig struct {
	*file
	*clip
	// chain is the node and those above it.
	chain []int
	start transform
}

func (r *rig) follow() (samples []Sample, err error) {
	corners := r.corners()
	if most := int64(len(corners)) + int64(r.length/sampleGap); most*int64(len(r.chain)) > maxPoses {
		return nil, load.TooLarge("the root and the nodes above it would be posed more than %d times", maxPoses)
	}
	if r.start, err = r.world(0); err != nil {
		return nil, err
	}
	samples = []Sample{{}}
	for _, corner := range corners[1:] {
		from := len(samples) - 1
		begin := samples[from].Time
		pieces := (corner - begin + sampleGap - 1) / sampleGap
		for piece := range pieces {
			next, err := r.sampleAt(begin+(corner-begin)*(piece+1)/pieces, samples[len(samples)-1].Yaw)
			if err != nil {
				return nil, err
			}
			samples = append(samples, next)
		}
		if isStraight(samples[from:]) {
			samples = slices.Delete(samples, from+1, len(samples)-1)
		}
	}
	return samples, nil
}

// corners returns the times at which the path may bend sharply, in order from 0.
func (r *rig) corners() []time.Duration {
	times := []time.Duration{0, r.length}
	for _, node := range r.chain {
		for _, t := range r.nodes[node] {
			if t == nil {
				continue
			}
			times = append(times, t.times...)
			for key := 1; t.interpolation == step && key < len(t.times); key++ {
				if t.value(key) != t.value(key-1) {
					times = append(times, max(t.times[key]-stepTime, 0))
				}
			}
		}
	}
	slices.Sort(times)
	return slices.Compact(times)
}

func isStraight(samples []Sample) bool {
	from, to := samples[0], samples[len(samples)-1]
	return !slices.ContainsFunc(samples, func(s Sample) bool {
		share := float64(s.Time-from.Time) / float64(to.Time-from.Time)
		return exact.Distance(s.Offset, exact.Lerp(from.Offset, to.Offset, share)) > straightDistance ||
			math.Abs(s.Yaw-exact.Mix(from.Yaw, to.Yaw, share)) > straightYaw
	})
}

func (r *rig) sampleAt(t time.Duration, lastYaw float64) (Sample, error) {
	now, err := r.world(t)
	if err != nil {
		return Sample{}, err
	}
	sample := Sample{Time: t, Offset: now.origin.Sub(r.start.origin), Yaw: lastYaw}
	if yaw, ok := yawBetween(&r.start, &now); ok {
		sample.Yaw += exact.Turn(lastYaw, yaw)
	}
	return sample, nil
}

// yawBetween returns the twist about the vertical, whichever way a bone's own axes
// point. It reports false where the bone is upside down, and so has none to speak of.
func yawBetween(from, to *transform) (float64, bool) {
	// sin and cos shrink with one plus the cosine of the tilt. This is a tilt of 135 degrees.
	const upsideDown = 0.3
	var sin, cos float64
	for i := range from.axes {
		a, b := exact.Normalize(from.axes[i]), exact.Normalize(to.axes[i])
		sin += exact.Cross(a, b)[1]
		cos += exact.Mul(a[0], b[0]) + exact.Mul(a[2], b[2])
	}
	return exact.Atan2(sin, cos), exact.Len(mgl64.Vec3{sin, cos}) > upsideDown
}

// world returns the node's transform into the game's axes and units.
func (r *rig) world(t time.Duration) (transform, error) {
	world := identity
	for _, node := range r.chain {
		local, err := r.local(node, t)
		if err != nil {
			return world, r.nodeError(node, fmt.Errorf("at %v: %w", t, err))
		}
		world = local.times(world)
	}
	for _, v := range []*mgl64.Vec3{&world.axes[0], &world.axes[1], &world.axes[2], &world.origin} {
		placed, err := load.Place(&r.options, *v)
		if err != nil {
			return world, fmt.Errorf("at %v the root's place or size is out of range: check FileOptions.Scale", t)
		}
		*v = placed
	}
	return world, nil
}

func (r *rig) local(index int, t time.Duration) (transform, error) {
	node := &r.Nodes[index]
	animated, ok := r.nodes[index]
	if !ok {
		return localTransform(node)
	}
	if node.MatrixOrDefault() != schema.DefaultMatrix {
		return transform{}, errors.New("it is animated, so it may not have a matrix")
	}
	values := [...]mgl64.Vec4{mgl64.Vec3(node.Translation).Vec4(0), node.Rotation, mgl64.Vec3(node.Scale).Vec4(0)}
	for i, track := range animated {
		if track != nil {
			values[i] = track.at(t)
		}
	}
	return compose(values[translation].Vec3(), values[rotation], values[scale].Vec3())
}
