package navigate

import (
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/nav"
)

// planFlight tries a path in each of several directions, and keeps the one that ends
// furthest from the threat without passing it. It returns how many it tried.
func (n *navigator) planFlight(f *follower) int {
	// worthwhile is the least gain in distance, in metres, that a follower moves for.
	const directions, worthwhile = 8, 0.5
	here, threat := f.state.Position, flatOf(f.aim)
	away, distance := f.at.sub(threat).split()
	if distance == 0 {
		away = flatOf(exact.Forward(f.state.Yaw))
	}
	// Staying is the path to beat. It ends short of safety unless the follower is safe already.
	if f.mesh.Path(&f.path, here, here) == nav.OffMesh || exact.Len(f.aim.Sub(here)) >= f.reach {
		return 1
	}
	f.path.Status = nav.Partial
	best, stride := distance+min(worthwhile, (f.reach-distance)/2), min(f.reach+1, 20)
	for i := range directions {
		way := away.turned(exact.SinCos(float64(i) * 360 / directions))
		if f.mesh.Path(&n.trial, here, f.at.add(way.scale(stride)).atHeight(here[1])) == nav.OffMesh {
			continue
		}
		corners, closest := n.trial.Corners, distance
		for j := 1; j < len(corners); j++ {
			closest = min(closest, threat.toSegment(flatOf(corners[j-1].Position), flatOf(corners[j].Position)))
		}
		// A path loses all its gain if it leads through the threat.
		end := flatOf(corners[len(corners)-1].Position).sub(threat).length()
		if score := distance + (end-distance)*closest/max(distance, 1e-3); score > best || distance == 0 && end > best {
			best = max(score, best)
			f.path, n.trial = n.trial, f.path
			f.path.Status = nav.Complete
		}
	}
	return directions
}
