package systems_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// banner has a field that others see, and one that they do not.
type banner struct {
	Colour uint8 `net:"proxy"`
	Secret uint8
}

// sensed is what a character's last move found, as predicted state, so that any disagreement is a correction.
type sensed struct {
	Near           [3]components.NetID
	Nearest        components.Other
	Banner         banner
	Ahead, Touched components.NetID
	Share          float64
	OnMoss, AtWall bool
	OnBody         bool
	WallNormal     mgl64.Vec3
}

var senses = ecs.Func("senses", func(app *ecs.App) error {
	sense, found, banners := systems.Sense(app, 10), systems.Predicted[sensed](app), systems.Predicted[banner](app)
	return systems.OnMove(app, systems.Finish, "senses", func(m *systems.Move) {
		s := found.Of(m)
		*s = sensed{}
		for i, other := range sense.Near(m, 10) {
			if i < len(s.Near) {
				s.Near[i] = other.ID
			}
		}
		s.Nearest, _ = sense.Find(m, s.Near[0])
		s.Banner, _ = banners.OfOther(m, s.Near[0])
		ahead, share, _ := sense.Sweep(m, mgl64.Vec3{10}, nil)
		s.Ahead, s.Share = ahead.ID, share
		for _, c := range sense.Contacts(m) {
			s.Touched = max(s.Touched, c.Character)
			s.OnMoss = s.OnMoss || c.Floor && c.Material == "moss"
			s.OnBody = s.OnBody || c.Floor && c.Body != nil
			if !c.Floor && c.Character == 0 {
				s.AtWall, s.WallNormal = true, c.Normal
			}
		}
	})
})

func TestAStepSeesWhoIsNearAndOwnerAndServerAgree(t *testing.T) {
	skipIfShort(t)
	g := newGame(t, nil, senses, circling)
	p := g.joinAt(mgl64.Vec3{}, rough, 144)
	var ids []components.NetID
	for _, at := range []mgl64.Vec3{{0, 0, 3}, {5, 0, 0}, {0, 0, -40}} {
		e := g.spawn(at)
		*ecs.Get[banner](g.App, e) = banner{Colour: 7, Secret: 9}
		ids = append(ids, systems.IDOf(g.App, e))
	}
	g.run(second)
	s := own[sensed](p)
	assert.Equal(t, [3]components.NetID{ids[0], ids[1]}, s.Near)
	assert.Equal(t, mgl64.Vec3{0, 0, 3}, s.Nearest.Position)
	assert.Equal(t, banner{Colour: 7}, s.Banner)
	assert.Equal(t, ids[1], s.Ahead)
	assert.InDelta(t, (5-touching)/10, s.Share, 0.001)

	g.fill(300, g.spawn)
	p.brawl(1)
	g.run(4 * second)
	assert.Empty(t, p.Corrections)
}

func TestAStepReadsItsContacts(t *testing.T) {
	raft := collision.Body{Name: "raft", Mesh: mesh(t, collision.Box(mgl64.Vec3{-9, 0, -2}, mgl64.Vec3{-3, 0.2, 2}))}
	solid := slices.Concat(ground().WithMaterial("moss"), collision.Box(mgl64.Vec3{-10, 0, -9}, mgl64.Vec3{-9, 3, 9}))
	g := contactGame(t, &collision.Level{Solid: mesh(t, solid), Bodies: []collision.Body{raft}}, nil, senses)
	p, guard := g.joinAt(mgl64.Vec3{}, rough, 144), g.spawn(mgl64.Vec3{3})
	p.input().Stick = east
	g.run(2 * second)
	s := *own[sensed](p)
	assert.Equal(t, systems.IDOf(g.App, guard), s.Touched)
	assert.True(t, s.OnMoss && !s.AtWall && !s.OnBody)

	p.input().Stick = west
	g.run(4 * second)
	s = *own[sensed](p)
	assert.Zero(t, s.Touched)
	assert.True(t, !s.OnMoss && s.AtWall && s.OnBody)
	assert.InDelta(t, 1, s.WallNormal[0], 1e-9)
	assert.Empty(t, p.Corrections)
}

func TestSensingTooFarIsRefused(t *testing.T) {
	_, err := ecs.New(&systems.Server{}, declares(func(app *ecs.App) { systems.Sense(app, 101) }))
	require.ErrorContains(t, err, "the distance to sense is 101, want 0 to 100")
}
