package ball_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/ball"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
)

// A kick is contested if a rival's kick, or the referee's hand, falls this near it: a round trip, a lost snapshot and the easing.
const contestedWithin = 600 * time.Millisecond

func drawn(app *ecs.App) (at mgl64.Vec3, score ball.Score, found bool) {
	ecs.Each(app, func(e ecs.Entity, s *ball.Score) {
		pose, _ := scenery.PoseOf(app, e)
		at, score, found = pose.Position, *s, true
	})
	return at, score, found
}

// touch is a press made while the drawn ball was in reach, or with no player a goal.
type touch struct {
	by     *bot
	when   time.Duration
	at     mgl64.Vec3
	landed bool
}

// bot plays by its own screen alone.
type bot struct {
	*harness.Player
	goal    float64
	readyAt time.Duration
	// screen is where each frame drew the ball, by the client's world time.
	screen []frame
}

type frame struct {
	when time.Duration
	at   mgl64.Vec3
}

func (b *bot) play(random *rand.Rand, touches *[]*touch) {
	at, _, found := drawn(b.App)
	if !found {
		return
	}
	now, feet, input := b.Client.Time(), harness.Own[components.Shown](b.Player).Position, harness.Own[components.Input](b.Player)
	b.screen = append(b.screen, frame{now, at})
	way := exact.Normalize(mgl64.Vec3{at[0] - feet[0], 0, at[2] - feet[2]})
	// For two minutes in three it leaves the ball to whoever is nearer. In the third, all go for it.
	leaves := false
	ecs.Each(b.App, func(_ ecs.Entity, other *components.Shown) {
		leaves = leaves || now/time.Minute%3 != 0 && exact.Distance(other.Position, at) < exact.Distance(feet, at)
	})
	if input.Stick = (mgl64.Vec2{way[0], way[2]}); now < b.readyAt || leaves {
		input.Stick = input.Stick.Mul(-0.1)
		return
	}
	capsule := harness.Own[components.Movement](b.Player).Capsule
	spine := mgl64.Vec3{feet[0], mgl64.Clamp(at[1], feet[1]+capsule.Radius, feet[1]+capsule.Height-capsule.Radius), feet[2]}
	if exact.Distance(spine, at)-capsule.Radius-ball.Radius < ball.Reach {
		input.Yaw = exact.YawOf(mgl64.Vec3{-at[0], 0, b.goal - at[2]}) + 30*random.NormFloat64()
		harness.Own[ball.Input](b.Player).Kick = true
		b.readyAt = now + time.Duration(300+random.IntN(400))*time.Millisecond
		*touches = append(*touches, &touch{by: b, when: now, at: at})
	}
}

func nearest(frames []frame, when time.Duration) mgl64.Vec3 {
	i, _ := slices.BinarySearchFunc(frames, when, func(f frame, t time.Duration) int { return int(f.when - t) })
	i = max(1, min(i, len(frames)-1))
	return exact.Lerp(frames[i-1].at, frames[i].at, float64(when-frames[i-1].when)/float64(frames[i].when-frames[i-1].when))
}

func TestTwoAgainstTwo(t *testing.T) {
	match := harness.Start(t, harness.Config{Seed: 1, Plugins: ball.Plugins})
	random := rand.New(rand.NewPCG(1, 1))
	var touches []*touch
	var bots []*bot
	for i, fps := range []float64{30, 50, 72, 144} {
		link := simlink.Conditions{RTT: 200 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}
		b := &bot{Player: match.Enter(harness.PlayerConfig{Link: link, FPS: fps}), goal: ball.Length * float64(1-i%2*2)}
		bots = append(bots, b)
	}
	match.Play(time.Second)
	for _, b := range bots {
		b.AfterFrame = func(time.Duration) { b.play(random, &touches) }
	}
	ecs.On(match.App, func(who ecs.Entity, kick scenery.Accepted) {
		for _, touch := range slices.Backward(touches) {
			if touch.by != nil && touch.by.OnServer() == who {
				touch.landed = exact.Distance(touch.at, kick.Position) < 0.002 // where it was drawn
				break
			}
		}
	})
	var truth []frame
	var score ball.Score
	require.NoError(t, match.App.AddSystem(ecs.Send, "watch", func(time.Duration) error {
		at, now, _ := drawn(match.App)
		if truth = append(truth, frame{match.Server.Time(), at}); now != score {
			score, touches = now, append(touches, &touch{when: match.Server.Time()})
		}
		return nil
	}))
	length := 9 * time.Minute
	if testing.Short() {
		length /= 3
	}
	match.Play(length)
	for _, b := range bots {
		b.AfterFrame, harness.Own[components.Input](b.Player).Stick = nil, mgl64.Vec2{}
	}
	match.Play(20 * time.Second)

	var alone, landed, contested, won int
	var onlookers, rivals []float64
	for _, own := range touches {
		if own.by == nil {
			continue
		}
		near := func(other *touch) bool { return other.by != own.by && (other.when-own.when).Abs() < contestedWithin }
		if slices.ContainsFunc(touches, func(other *touch) bool { return other.by == nil && near(other) }) {
			continue
		}
		isContested := slices.ContainsFunc(touches, near)
		for _, b := range bots {
			var worst float64
			for since := time.Duration(0); since < contestedWithin; since += 10 * time.Millisecond {
				worst = max(worst, exact.Distance(nearest(b.screen, own.when+since), nearest(truth, own.when+since)))
			}
			if isContested && b == own.by && !own.landed {
				rivals = append(rivals, worst)
			} else if !isContested && b != own.by {
				onlookers = append(onlookers, worst)
			}
		}
		switch {
		case isContested:
			if contested++; own.landed {
				won++
			}
		case own.landed:
			landed++
			fallthrough
		default:
			alone++
		}
	}
	slices.Sort(onlookers)
	slices.Sort(rivals)
	t.Logf("%d of %d uncontested kicks landed, and %d of %d contested; score %v", landed, alone, won, contested, score)
	t.Logf("the ball was drawn off its path by %.1f m for onlookers (at most %.1f), and by %.1f m for the loser of a contest (at most %.1f)",
		onlookers[len(onlookers)/2], slices.Max(onlookers), rivals[len(rivals)/2], slices.Max(rivals))
	assert.Greater(t, alone, 30)
	assert.GreaterOrEqual(t, float64(landed), 0.99*float64(alone))
	assert.Positive(t, score.North+score.South)

	rest, _, _ := drawn(match.App)
	for _, b := range bots {
		assert.Empty(t, b.Corrections)
		at, seen, _ := drawn(b.App)
		assert.Equal(t, rest, at)
		assert.Equal(t, score, seen)
		for i, f := range b.screen[1:] {
			last := b.screen[i]
			if restart := math.Hypot(f.at[0], f.at[2]) == 0; !restart {
				require.Less(t, exact.Distance(last.at, f.at)/(f.when-last.when).Seconds(), 70.0, "it jumped at %v", f.when)
			}
			require.Greater(t, f.at[1], ball.Radius-0.01, "it sank at %v", f.when)
		}
	}
}

func TestCheck(t *testing.T) {
	all := ball.Plugins()
	plugintest.Check(t, all[1], plugintest.With(all[0]), plugintest.Level(nil, mgl64.Vec3{}), plugintest.Among(2), plugintest.Length(3*time.Second))
}
