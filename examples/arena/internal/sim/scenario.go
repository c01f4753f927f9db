package sim

import (
	"cmp"
	"io"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
)

const (
	formatVersion = 1

	maxSeconds   = 3600
	maxFPS       = 4000
	maxLines     = 1_000_000
	maxPlatforms = 256
	maxMetres    = 100_000
	maxSpeed     = 1000
	maxDegrees   = 100_000
	// A longer wait would outlast the server's default limit on a handshake.
	maxRTTMS    = 2000
	maxJitterMS = 1000
)

// scenario is a file's contents, checked, with the defaults filled in.
type scenario struct {
	seconds, fps float64
	level        string
	spawn        mgl64.Vec3
	yaw          float64
	link         simlink.Conditions
	seed         uint64
	combining    bool
	sprintKick   float64
	stamina      bool
	platforms    []platform
	// steps are in order of time, and then as the file has them.
	steps []step
}

type platform struct {
	size, from, to mgl64.Vec3
	period         time.Duration
	spin           float64
}

// lines counts the frames from t = 0 to t = seconds, whichever way their product rounds.
func (s *scenario) lines() int { return int(exact.Mul(s.seconds, s.fps)+1e-6) + 1 }

// timeOf returns the t of a line.
func (s *scenario) timeOf(line int) float64 { return float64(line) / s.fps }

var scenarioKeys = keys[scenario]{
	"version":     func(*scenario, value) {}, // see checkVersion
	"seconds":     func(s *scenario, v value) { s.seconds = v.number(0.001, maxSeconds) },
	"level":       func(s *scenario, v value) { s.level = readPath(v) },
	"spawn":       func(s *scenario, v value) { s.spawn = v.vector(maxMetres) },
	"yaw":         func(s *scenario, v value) { s.yaw = v.number(-maxDegrees, maxDegrees) },
	"fps":         func(s *scenario, v value) { s.fps = v.number(1, maxFPS) },
	"rtt_ms":      func(s *scenario, v value) { s.link.RTT = v.span(0, maxRTTMS, time.Millisecond) },
	"jitter_ms":   func(s *scenario, v value) { s.link.Jitter = v.span(0, maxJitterMS, time.Millisecond) },
	"loss":        func(s *scenario, v value) { s.link.Loss = v.number(0, 1) },
	"seed":        func(s *scenario, v value) { s.seed = v.whole(math.MaxUint64) },
	"combining":   func(s *scenario, v value) { s.combining = v.boolean() },
	"sprint_kick": func(s *scenario, v value) { s.sprintKick = v.number(-maxSpeed, maxSpeed) },
	"stamina":     func(s *scenario, v value) { s.stamina = v.boolean() },
	"platforms": func(s *scenario, v value) {
		v.each("platform", func(item value) {
			if s.platforms = append(s.platforms, readPlatform(item)); len(s.platforms) > maxPlatforms {
				item.fail("is over the limit of %d", maxPlatforms)
			}
		})
	},
	"steps": func(*scenario, value) {}, // read last, since they depend on the rest
}

func readScenario(r io.Reader) (*scenario, error) {
	root, err := readDocument(r)
	if err != nil {
		return nil, err
	}
	checkVersion(root)
	s := &scenario{fps: 60, seed: 1, combining: true}
	given := scenarioKeys.read(root, "", s)
	if seconds, ok := given["seconds"]; !ok {
		root.fail(`needs "seconds"`)
	} else if s.seconds*s.fps > maxLines {
		seconds.fail(`times "fps" is %.0f lines, over the limit of %d`, s.seconds*s.fps, maxLines)
	}
	if steps, ok := given["steps"]; ok {
		steps.each("step", func(item value) { s.steps = append(s.steps, readStep(item, s)) })
	}
	if root.doc.err != nil {
		return nil, root.doc.err
	}
	for i := range s.steps {
		s.steps[i].number = i + 1
	}
	slices.SortStableFunc(s.steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	return s, nil
}

// checkVersion goes first, because a later format's other keys would mislead.
func checkVersion(root value) {
	root.members(func(key string, v value) {
		if key != "version" {
			return
		}
		if version, _ := v.numberIn(0, math.MaxFloat64); version > formatVersion {
			v.fail("is %s, but this arena reads version %d: use a newer one", excerpt(v.raw), formatVersion)
		} else if version != formatVersion {
			v.want("%d", formatVersion)
		}
	})
}

func readPath(v value) string {
	path, ok := v.text()
	if !ok || path == "" || len(path) > 4096 || path != printable(path) {
		v.want("the path of an OBJ or glTF file")
	}
	return path
}

var platformKeys = keys[platform]{
	"size":   func(p *platform, v value) { v.numbers(p.size[:], "[x, y, z]", 0.001, 1000) },
	"from":   func(p *platform, v value) { p.from = v.vector(maxMetres) },
	"to":     func(p *platform, v value) { p.to = v.vector(maxMetres) },
	"period": func(p *platform, v value) { p.period = v.span(0, 24*maxSeconds, time.Second) },
	"spin":   func(p *platform, v value) { p.spin = v.number(-maxDegrees, maxDegrees) },
}

func readPlatform(object value) (p platform) {
	given := platformKeys.read(object, object.name+": ", &p)
	for _, key := range []string{"size", "from"} {
		if _, ok := given[key]; !ok {
			object.fail("needs %q", key)
		}
	}
	if _, ok := given["to"]; !ok {
		p.to = p.from
	}
	if p.to != p.from && p.period == 0 {
		object.fail(`moves, so it needs a "period" above 0`)
	} else if speed := 2 * exact.Distance(p.from, p.to) / p.period.Seconds(); speed > maxSpeed {
		given["period"].fail("is %s, which makes %.0f m/s, over the limit of %d", plain(p.period.Seconds()), speed, maxSpeed)
	}
	return p
}
