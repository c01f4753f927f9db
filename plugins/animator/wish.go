package animator

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
)

// wishSteps is how many steps of a sent wish make a full stick.
const wishSteps = 32

// sentWish is the wish as proxies are sent it. In some games the stick turns with the view, and in others
// it does not. The wish is sent in whichever space it holds steadier, so that a turning view costs nothing.
type sentWish struct {
	// One of InWorld and InView is zero. Their sum blends smoothly when the space changes.
	InWorld, InView [2]float32 `net:"proxy,min=-1,max=1,step=0.03125"`
	Rise            float32    `net:"proxy,min=-1,max=1,step=0.03125"`
	// last has the stick in each space, as it was when the sent value last changed. space indexes it.
	last  [2][2]float32
	space uint32
}

// follow takes a move's wish and view yaw.
func (s *sentWish) follow(wish mgl64.Vec3, yaw float64) {
	s.Rise = float32(wish[1])
	inView := wish
	if wish[0] != 0 || wish[2] != 0 {
		inView = exact.RotateY(wish, -yaw)
	}
	now := [2][2]float32{{float32(wish[0]), float32(wish[2])}, {float32(inView[0]), float32(inView[2])}}
	sent, own, other := [2]*[2]float32{&s.InWorld, &s.InView}, s.space&1, s.space&1^1
	if *sent[own] == rounded(now[own]) {
		return
	}
	if 2*apart(now[other], s.last[other]) < apart(now[own], s.last[own]) {
		own, other = other, own
	}
	*sent[own], *sent[other], s.last, s.space = rounded(now[own]), [2]float32{}, now, own
}

// at returns the wish of a proxy with a view yaw.
func (s *sentWish) at(yaw float64) mgl64.Vec3 {
	wish := mgl64.Vec3{float64(s.InWorld[0]), float64(s.Rise), float64(s.InWorld[1])}
	if s.InView == [2]float32{} {
		return wish
	}
	return wish.Add(exact.RotateY(mgl64.Vec3{float64(s.InView[0]), 0, float64(s.InView[1])}, yaw))
}

func rounded(stick [2]float32) [2]float32 {
	for axis, v := range stick {
		stick[axis] = float32(math.Round(exact.Mul(float64(v), wishSteps))/wishSteps) + 0
	}
	return stick
}

func apart(a, b [2]float32) float64 {
	return max(math.Abs(float64(a[0]-b[0])), math.Abs(float64(a[1]-b[1])))
}
