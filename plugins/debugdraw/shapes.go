package debugdraw

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
)

// sides is how many lines make a circle.
const sides = 16

var axisX, axisZ = mgl64.Vec3{1, 0, 0}, mgl64.Vec3{0, 0, 1}

func (p *pen) line(from, to mgl64.Vec3) { p.lines = append(p.lines, Line{from, to, p.kind}) }

func (p *pen) loop(corners ...mgl64.Vec3) {
	for i := range corners {
		p.line(corners[i], corners[(i+1)%len(corners)])
	}
}

// ring draws a level circle.
func (p *pen) ring(centre mgl64.Vec3, radius float64) {
	var corners [sides]mgl64.Vec3
	for i := range corners {
		corners[i] = centre.Add(exact.Forward(float64(i) * 360 / sides).Mul(radius))
	}
	p.loop(corners[:]...)
}

// rounded draws a capsule's outlines along both axes of the world, so that one of them faces a 2D camera.
func (p *pen) rounded(centre mgl64.Vec3, radius, halfAxis float64) {
	for _, across := range [...]mgl64.Vec3{axisX, axisZ} {
		corners := make([]mgl64.Vec3, 0, sides+2)
		for _, side := range [...]float64{1, -1} {
			for i := range sides/2 + 1 {
				sin, cos := exact.SinCos(float64(i) * 360 / sides)
				up := mgl64.Vec3{0, halfAxis + float64(radius*sin), 0}
				corners = append(corners, centre.Add(across.Mul(radius*cos).Add(up).Mul(side)))
			}
		}
		p.loop(corners...)
	}
	p.ring(centre, radius)
}

func (p *pen) capsule(foot collision.Pose, c components.Capsule) {
	centre := foot.Position.Add(mgl64.Vec3{0, c.Height / 2, 0})
	p.rounded(centre, c.Radius, math.Max(0, float64(c.Height/2)-c.Radius))
	p.line(centre, centre.Add(exact.Forward(foot.Yaw).Mul(2*c.Radius)))
}

func (p *pen) zone(z *collision.Zone, pose collision.Pose) {
	half := z.Size.Mul(0.5)
	up := mgl64.Vec3{0, half[1], 0}
	switch z.Shape {
	case components.SphereShape:
		p.rounded(pose.Position, half[0], 0)
	case components.CylinderShape:
		p.ring(pose.Position.Add(up), half[0])
		p.ring(pose.Position.Sub(up), half[0])
		for _, out := range [...]mgl64.Vec3{axisX, axisZ, axisX.Mul(-1), axisZ.Mul(-1)} {
			rim := pose.Position.Add(out.Mul(half[0]))
			p.line(rim.Sub(up), rim.Add(up))
		}
	default:
		var top, bottom [4]mgl64.Vec3
		for i, corner := range [4]mgl64.Vec3{{half[0], 0, half[2]}, {-half[0], 0, half[2]}, {-half[0], 0, -half[2]}, {half[0], 0, -half[2]}} {
			top[i], bottom[i] = pose.ToWorld(corner.Add(up)), pose.ToWorld(corner.Sub(up))
			p.line(bottom[i], top[i])
		}
		p.loop(top[:]...)
		p.loop(bottom[:]...)
	}
}
