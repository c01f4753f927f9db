package sim

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/files/strictjson"
	"github.com/surefoot-go/surefoot/net/simlink"
)

const (
	formatVersion = 1

	maxSeconds   = 3600
	maxFPS       = 4000
	maxLines     = 1_000_000
	maxPlatforms = 256
	maxMaterials = 256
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
	oneWay       []string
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

type value = strictjson.Value

func plain(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

var scenarioKeys = strictjson.Keys[scenario]{
	"version":     func(*scenario, value) {}, // see checkVersion
	"seconds":     func(s *scenario, v value) { s.seconds = v.Number(0.001, maxSeconds) },
	"level":       func(s *scenario, v value) { s.level = readPath(v) },
	"spawn":       func(s *scenario, v value) { s.spawn = v.Vector(maxMetres) },
	"yaw":         func(s *scenario, v value) { s.yaw = v.Number(-maxDegrees, maxDegrees) },
	"fps":         func(s *scenario, v value) { s.fps = v.Number(1, maxFPS) },
	"rtt_ms":      func(s *scenario, v value) { s.link.RTT = v.Span(0, maxRTTMS, time.Millisecond) },
	"jitter_ms":   func(s *scenario, v value) { s.link.Jitter = v.Span(0, maxJitterMS, time.Millisecond) },
	"loss":        func(s *scenario, v value) { s.link.Loss = v.Number(0, 1) },
	"seed":        func(s *scenario, v value) { s.seed = v.Whole(math.MaxUint64) },
	"combining":   func(s *scenario, v value) { s.combining = v.Bool() },
	"sprint_kick": func(s *scenario, v value) { s.sprintKick = v.Number(-maxSpeed, maxSpeed) },
	"stamina":     func(s *scenario, v value) { s.stamina = v.Bool() },
	"platforms": func(s *scenario, v value) {
		v.Each("platform", func(item value) {
			if s.platforms = append(s.platforms, readPlatform(item)); len(s.platforms) > maxPlatforms {
				item.Fail("is over the limit of %d", maxPlatforms)
			}
		})
	},
	"one_way": func(s *scenario, v value) {
		v.Each("material", func(item value) {
			material, ok := item.Text()
			if !ok {
				item.Want("the name of a material")
			}
			if s.oneWay = append(s.oneWay, material); len(s.oneWay) > maxMaterials {
				item.Fail("is over the limit of %d", maxMaterials)
			}
		})
	},
	"steps": func(*scenario, value) {}, // read last, since they depend on the rest
}

func readScenario(r io.Reader) (*scenario, error) {
	root, err := strictjson.Read(r, "the scenario")
	if err != nil {
		return nil, err
	}
	checkVersion(root)
	s := &scenario{fps: 60, seed: 1, combining: true}
	given := scenarioKeys.Read(root, "", s)
	if seconds, ok := given["seconds"]; !ok {
		root.Fail(`needs "seconds"`)
	} else if s.seconds*s.fps > maxLines {
		seconds.Fail(`times "fps" is %.0f lines, over the limit of %d`, s.seconds*s.fps, maxLines)
	}
	if steps, ok := given["steps"]; ok {
		steps.Each("step", func(item value) { s.steps = append(s.steps, readStep(item, s)) })
	}
	if root.Err() != nil {
		return nil, root.Err()
	}
	for i := range s.steps {
		s.steps[i].number = i + 1
	}
	slices.SortStableFunc(s.steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	if err := s.checkBoxes(); err != nil {
		return nil, err
	}
	return s, nil
}

// checkVersion goes first, because a later format's other keys would mislead.
func checkVersion(root value) {
	root.Members(func(key string, v value) {
		if key != "version" {
			return
		}
		if version, _ := v.NumberIn(0, math.MaxFloat64); version > formatVersion {
			v.Fail("is %s, but this arena reads version %d: use a newer one", v.Excerpt(), formatVersion)
		} else if version != formatVersion {
			v.Want("%d", formatVersion)
		}
	})
}

func readPath(v value) string {
	path, ok := v.Text()
	if !ok || path == "" || len(path) > 4096 || path != strictjson.Printable(path) {
		v.Want("the path of an OBJ or glTF file")
	}
	return path
}

var platformKeys = strictjson.Keys[platform]{
	"size":   func(p *platform, v value) { v.Numbers(p.size[:], "[x, y, z]", 0.001, 1000) },
	"from":   func(p *platform, v value) { p.from = v.Vector(maxMetres) },
	"to":     func(p *platform, v value) { p.to = v.Vector(maxMetres) },
	"period": func(p *platform, v value) { p.period = v.Span(0, 24*maxSeconds, time.Second) },
	"spin":   func(p *platform, v value) { p.spin = v.Number(-maxDegrees, maxDegrees) },
}

func readPlatform(object value) (p platform) {
	given := platformKeys.Read(object, object.Name()+": ", &p)
	for _, key := range []string{"size", "from"} {
		if _, ok := given[key]; !ok {
			object.Fail("needs %q", key)
		}
	}
	if _, ok := given["to"]; !ok {
		p.to = p.from
	}
	if p.to != p.from && p.period == 0 {
		object.Fail(`moves, so it needs a "period" above 0`)
	} else if speed := 2 * exact.Distance(p.from, p.to) / p.period.Seconds(); speed > maxSpeed {
		given["period"].Fail("is %s, which makes %.0f m/s, over the limit of %d", plain(p.period.Seconds()), speed, maxSpeed)
	}
	return p
}
