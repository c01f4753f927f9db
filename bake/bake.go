package bake

import (
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/files/gltffile"
	"github.com/surefoot-go/surefoot/internal/files/load"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
)

// Options say how to read an animation. The zero value suits a file that follows glTF's conventions.
type Options struct {
	// Root names the node to follow. Default: the highest node that the clip moves or turns.
	Root string
	// Facing is the way that the model faces, in degrees to the left of +Z, which
	// is glTF's front: 90 for +X, and 180 for -Z.
	Facing float64
	// File gives the file's units, its up axis and the limit on its size.
	File collision.FileOptions
}

// Move bakes the path and yaw of a clip's root, for a character that faces -Z.
// The result is a plugin with the clip's name. A file's only clip need not be named.
func Move(fsys fs.FS, file, clip string, options Options) (forced.Clip, error) {
	return bake(fsys, file, clip, options, func(motion gltffile.Motion) (forced.Clip, error) {
		baked := forced.Clip{Name: motion.Clip}
		for _, sample := range motion.Samples {
			offset := exact.RotateY(sample.Offset, 180-options.Facing)
			for i := range offset {
				offset[i] = round(offset[i], 1e6)
			}
			baked.Curve = append(baked.Curve, forced.Key{Time: sample.Time, Offset: offset})
			baked.Yaws = append(baked.Yaws, round(sample.Yaw, 1e3))
		}
		return baked, nil
	})
}

// Turn bakes the yaw of a clip's root, whichever way it turns. What is left of the
// clip once the root has stopped turning is the step's Recovery.
func Turn(fsys fs.FS, file, clip string, options Options) (turninplace.Step, error) {
	return bake(fsys, file, clip, options, stepOf)
}

func stepOf(motion gltffile.Motion) (turninplace.Step, error) {
	// settled is how near to its last yaw, in degrees, a root has stopped turning.
	const settled = 0.05
	samples := motion.Samples
	last := samples[len(samples)-1]
	step := turninplace.Step{Angle: round(math.Abs(last.Yaw), 100)}
	if step.Angle < 1 || step.Angle > 360 {
		return turninplace.Step{}, fmt.Errorf("clip %.80q turns its root by %g degrees, want 1 to 360", motion.Clip, step.Angle)
	}
	end := len(samples) - 1
	for math.Abs(samples[end-1].Yaw-last.Yaw) <= settled {
		end--
	}
	for _, sample := range samples[:end] {
		remaining := exact.Mul(step.Angle, 1-sample.Yaw/last.Yaw)
		step.Curve = append(step.Curve, turninplace.Key{Time: sample.Time, Remaining: round(remaining, 1e3)})
	}
	step.Curve = append(step.Curve, turninplace.Key{Time: samples[end].Time})
	step.Recovery = last.Time - samples[end].Time
	return step, nil
}

// bake reads a motion and converts it. Every error names the file.
func bake[T any](fsys fs.FS, file, clip string, options Options, convert func(gltffile.Motion) (T, error)) (T, error) {
	return load.File(fsys, file, func(r io.Reader) (baked T, err error) {
		if !(math.Abs(options.Facing) <= 360) {
			return baked, fmt.Errorf("Options.Facing is %g, want -360 to 360", options.Facing)
		}
		motion, err := gltffile.Source{Reader: r, FS: fsys, Dir: path.Dir(file), Options: options.File}.Motion(clip, options.Root)
		if err != nil {
			return baked, err
		}
		return convert(motion)
	})
}

// round keeps so many steps to the unit, which drops a float32's noise. It leaves no -0.
func round(x, steps float64) float64 { return math.Round(exact.Mul(x, steps))/steps + 0 }
