package authority

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
)

// The error of a guess is eased away over minEase, plus the time that it takes to cover at easeSpeed.
const (
	minEase   = 250 * time.Millisecond
	maxEase   = time.Second
	easeSpeed = 12 // m/s
	// unseenError is an error, in metres or degrees, that is not worth easing.
	unseenError = 1e-3
	// forkTries is how many points of a guess's path are tried as the way round a wall.
	forkTries = 32
)

// sample is a guess at one world time.
type sample struct {
	movement  components.Movement
	worldTime time.Duration
	// start is where the guess began.
	start mgl64.Vec3
}

func sampleOf(r *mover.Runner, start mgl64.Vec3) sample {
	s := sample{*r.State, r.Clock.World, start}
	place := r.World.OnDeck(r.State, r.Clock)
	s.movement.Position, s.movement.Yaw = place.Position, place.Yaw
	return s
}

// easing is an offset in what viewers are sent, which takes a character from a wrong guess to its true
// path. It never leads through a wall, where no shot could reach the character.
type easing struct {
	// offset and yaw are the guess's error, and height is the guess's own.
	offset      mgl64.Vec3
	yaw, height float64
	// If a wall stands between the guess and the character, the way goes from the guess back to the
	// fork of their paths, and then to the character. lastLeg is the second part's share of the way, or zero.
	guessed, fork mgl64.Vec3
	lastLeg       float64

	since, length time.Duration
	teleports     uint8
}

// share returns how much of the error is left at a time.
func (e *easing) share(t time.Duration) float64 {
	if t-e.since >= e.length {
		return 0
	}
	return 1 - float64(max(t-e.since, 0))/float64(e.length)
}

// place returns where a character that is at a position is shown, with a share of the error left.
func (e *easing) place(r *mover.Runner, position mgl64.Vec3, share float64) mgl64.Vec3 {
	to := exact.AddScaled(position, e.offset, share)
	switch {
	case e.lastLeg == 0:
		// A character that was in mid-jump must not be drawn under the floor as it comes down.
		to[1] = max(to[1], min(position[1], e.height))
	case share > e.lastLeg:
		return exact.Lerp(e.fork, e.guessed, (share-e.lastLeg)/(1-e.lastLeg))
	default:
		to = exact.Lerp(position, e.fork, share/e.lastLeg)
	}
	return exact.Lerp(position, to, clearShare(r, position, to))
}

// restart begins to ease from where a guess is shown to the bound character. A teleport leaves nothing to ease.
func (e *easing) restart(r *mover.Runner, old *sample, t time.Duration) {
	actual := r.World.OnDeck(r.State, r.Clock)
	guessed, yaw := old.movement.Position, exact.Turn(actual.Yaw, old.movement.Yaw)
	if old.movement.Deck != 0 && r.World.Level.Body(int(old.movement.Deck)-1) != nil {
		guessed = r.World.Carried(&old.movement, old.worldTime, r.Clock.World)
	}
	if share := e.share(t); share > 0 && old.movement.Teleports == e.teleports {
		guessed, yaw = e.place(r, guessed, share), exact.WrapAngle(yaw+float64(e.yaw*share))
	}
	*e = easing{}
	distance := exact.Distance(guessed, actual.Position)
	if old.movement.Teleports != r.State.Teleports || !mover.Finite(guessed) || distance <= unseenError && max(yaw, -yaw) <= unseenError {
		return
	}
	*e = easing{offset: guessed.Sub(actual.Position), yaw: yaw, height: guessed[1], guessed: guessed, since: t, teleports: r.State.Teleports}
	if fork, found := findFork(r, old.start, guessed, actual.Position); found {
		lastLeg := exact.Distance(fork, actual.Position)
		distance = exact.Distance(guessed, fork) + lastLeg
		e.fork, e.lastLeg = fork, lastLeg/distance
	}
	e.length = min(minEase+time.Duration(distance/easeSpeed*float64(time.Second)), maxEase)
}

// findFork returns the last point of a guess's path that has a clear way to the character, unless the
// guess itself has one. On a moving deck the path has been left behind, so there is no fork.
func findFork(r *mover.Runner, start, guessed, actual mgl64.Vec3) (fork mgl64.Vec3, found bool) {
	deck := r.World.Level.Pose(int(r.State.Deck)-1, r.Clock.World)
	if deck.Velocity != (mgl64.Vec3{}) || deck.Spin != 0 || clearShare(r, actual, guessed) == 1 {
		return fork, false
	}
	for i := range forkTries {
		fork = exact.Lerp(guessed, start, float64(i+1)/forkTries)
		if clearShare(r, actual, fork) == 1 {
			return fork, true
		}
	}
	return fork, false
}

// clearShare returns the share of a way that the bound character could go before a wall.
func clearShare(r *mover.Runner, from, to mgl64.Vec3) float64 {
	// A ball at the capsule's middle clears floors and steps, and being thinner it clears a wall that the character leans on.
	radius := float64(0.9 * r.State.Capsule.Radius)
	ball := collision.Capsule{Position: from.Add(mgl64.Vec3{0, float64(r.State.Capsule.Height/2) - radius, 0}), Radius: radius}
	if hit, blocked := r.World.At(r.Clock.World).Passing(r.Settings.Passes).Sweep(ball, to.Sub(from)); blocked {
		return hit.Fraction
	}
	return 1
}

// apply moves the bound character by what is left of the error.
func (e *easing) apply(r *mover.Runner, t time.Duration) {
	share := e.share(t)
	if share == 0 || r.State.Teleports != e.teleports {
		*e = easing{}
		return
	}
	actual := r.World.OnDeck(r.State, r.Clock).Position
	r.State.Position = r.State.Position.Add(e.place(r, actual, share).Sub(actual))
	r.State.Yaw = exact.WrapAngle(r.State.Yaw + float64(e.yaw*share))
}
