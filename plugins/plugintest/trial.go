package plugintest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// trial is one match, and all that was seen in it.
type trial struct {
	*config
	index  int
	random *rand.Rand
	match  *harness.Match
	player *harness.Player
	crowd  []other
	// probes are the server's, the owner's and an onlooker's.
	probes []*probe
	// steps are the server's.
	steps []*step

	// outcomes holds the first result of each move, by all that it may depend on.
	outcomes map[uint64]*outcome
	// digest covers every outcome in order, to tell whether a trial repeats.
	digest uint64
	// fault is the first, but for a divergence, which a door may yet explain.
	fault, divergence *fault
}

func play(c *config, index int) (t *trial) {
	t = &trial{config: c, index: index, random: rand.New(rand.NewPCG(c.seed, uint64(index))), outcomes: map[uint64]*outcome{}}
	defer func() {
		if value := recover(); value != nil {
			t.fail(t.panicked(value))
		}
	}()
	if err := t.start(); err != nil {
		t.fail(&fault{what: "the match could not start: " + err.Error()})
	} else if err := t.run(); err != nil {
		t.fail(&fault{what: "the match ended with an error: " + err.Error()})
	} else {
		t.judge()
	}
	return t
}

func (t *trial) fail(f *fault) {
	if t.fault == nil {
		t.fault = f
	}
}

func (t *trial) panicked(value any) *fault {
	f := &fault{what: fmt.Sprintf("a panic: %v", value), cause: causePanic, source: "\n" + string(debug.Stack())}
	for _, p := range t.probes {
		if p.running != nil {
			f.move = p.number()
			f.step = p.running
			f.details = [][2]string{{"where", p.side()}}
		}
	}
	return f
}

func (t *trial) start() (err error) {
	s := matrix[t.index]
	server := &systems.Server{Seed: t.seed, Admit: func(a systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Position: t.spawn, Kind: t.kind, Spectator: a.Token != ""}, nil
	}}
	plugins := func() []ecs.Plugin {
		p := &probe{trial: t}
		t.probes = append(t.probes, p)
		return p.joinKinds(t.appPlugins())
	}
	t.match, err = harness.New(harness.Config{Plugins: plugins, Server: server, TickRate: s.tickRate, Seed: t.random.Uint64()})
	if err != nil {
		return err
	}
	t.steps = t.probes[0].steps
	if t.player, err = t.match.Join(harness.PlayerConfig{Client: &systems.Client{NoCombining: s.uncombined}, Link: s.link, FPS: s.fps}); err != nil {
		return err
	}
	_, err = t.match.Dial(harness.PlayerConfig{Client: &systems.Client{Token: "onlooker"}, Link: s.link, FPS: 50})
	return err
}

func (t *trial) run() error {
	const beat = 50 * ms
	var failed error
	input := generator{random: rand.New(rand.NewPCG(t.random.Uint64(), 0)), catalog: t.probes[1].runner.Catalog}
	t.player.BeforeFrame = func(dt time.Duration) {
		if own := t.player.Character(); !own.IsZero() {
			input.frame(t.player.App, own, dt)
			for i := 0; i < len(t.onOwner) && failed == nil; i++ {
				failed = t.onOwner[i](t.player.App, own, input.random)
			}
		}
	}
	for end := t.match.Now() + t.length; t.match.Now() < end && t.fault == nil; {
		if err := t.playOthers(beat); err != nil {
			return err
		}
		if err := t.act(beat); err != nil {
			return err
		}
		if err := t.match.Run(beat); err != nil {
			return err
		}
		if failed != nil {
			return fmt.Errorf("an OnOwner action: %w", failed)
		}
	}
	// On a perfect link, whatever is in flight lands.
	t.player.BeforeFrame = nil
	if err := t.player.Link.SetConditions(simlink.Conditions{}); err != nil {
		return err
	}
	return t.match.Run(time.Second)
}

// act does what the server's game might in the next dt.
func (t *trial) act(dt time.Duration) error {
	e := t.player.OnServer()
	if e.IsZero() {
		return nil
	}
	if len(t.onServer) > 0 && every(t.random, 333*ms, dt) {
		if err := pick(t.random, t.onServer...)(t.match.App, e, t.random); err != nil {
			return fmt.Errorf("an OnServer action: %w", err)
		}
	}
	if !matrix[t.index].disturbed || !every(t.random, 400*ms, dt) {
		return nil
	}
	switch push := (shove{exact.Forward(360 * t.random.Float64()).Add(mgl64.Vec3{0, t.random.Float64(), 0}).Mul(3)}); t.random.IntN(10) {
	case 0:
		return t.match.Server.Teleport(e, t.spawn)
	case 1, 2:
		return systems.Apply(t.match.App, e, push, systems.Immediate())
	case 3:
		return systems.Apply(t.match.App, e, push, systems.Acknowledged())
	}
	t.probes[0].forceCorrection = true
	return nil
}

// judge looks over a match that ran to its end.
func (t *trial) judge() {
	// Owner and server rightly differ on a door that was just switched.
	worldDiffered := slices.ContainsFunc(t.player.Corrections, func(c systems.Corrected) bool { return c.Causes&systems.CauseWorld != 0 })
	if t.divergence != nil && !worldDiffered {
		t.fail(t.divergence)
	}
	for _, c := range t.player.Corrections {
		if c.Causes == 0 {
			t.fail(correctionFault("a correction that nothing explains", c, causeOutsideSteps))
		} else if c.Causes&systems.CauseOwnerWrite != 0 {
			t.fail(correctionFault("the owner's predicted state changed between moves", c, causeOwnerWrite))
		}
	}
	t.judgeEvents()
}

func correctionFault(what string, c systems.Corrected, cause string) *fault {
	f := &fault{what: what, move: c.Move, cause: cause}
	if len(c.Differences) > 0 {
		first := c.Differences[0]
		f.details = [][2]string{{"field", first.Field}, {"owner", first.Owner}, {"server", first.Server}}
	}
	return f
}

// judgeEvents holds what each end's game heard against what its moves counted.
func (t *trial) judgeEvents() {
	for i, e := range []ecs.Entity{t.player.OnServer(), t.player.Character()} {
		p := t.probes[i]
		happened := p.happened(e)
		for _, name := range slices.Sorted(maps.Keys(happened)) {
			// The counts wrap.
			if heard := p.heard[hearing{e, name}]; uint16(heard) != happened[name] {
				t.fail(&fault{what: "an event was not delivered once", cause: causeDelivery, details: [][2]string{
					{"event", name}, {"where", p.side()}, {"happened", fmt.Sprint(happened[name], " times")}, {"heard", fmt.Sprint(heard, " times")},
				}})
			}
		}
	}
}
