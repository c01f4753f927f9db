package bridge

import (
	"errors"
	"reflect"
	"time"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host/online"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/session"
	"github.com/surefoot-go/surefoot/systems"
)

// The events and commands that every page has. host/page/js/types.ts has the same types.
type (
	correction struct {
		From, To    mgl64.Vec3
		Causes      string
		Differences []systems.Difference
	}

	// settings changes what it has, for the next dial.
	settings struct {
		Server, Token, Transport *string
		Lag                      *lag
	}
	// lag has its times in milliseconds.
	lag struct{ RTT, Jitter, Loss float64 }

	// surface is the triangles of one material, as nine numbers each.
	surface struct {
		Material  string
		Positions []float32
	}
	levelRequest struct{ Within *collision.Volume }
	level        struct {
		Solid  []surface
		Bodies []levelBody
		Water  []collision.Volume
		Zones  []zone
	}
	levelBody struct {
		Name string
		Mesh []surface
	}
	zone struct {
		Name           string
		Shape          components.Shape
		Size, Position mgl64.Vec3
		Yaw            float64
		Water          bool
		Tag            uint16
	}
)

func (b *bridge) addBuiltIns() {
	forward[online.Status](b, "status")
	forward[systems.Possessed](b, "possess")
	forward[systems.Released](b, "release")
	forward[systems.LevelChanged](b, "level")
	forward[session.Moved](b, "moved")
	corrected, _ := b.addTopic(reflect.TypeFor[correction](), "correction")
	ecs.On(b.app, func(who ecs.Entity, c systems.Corrected) {
		differences := append([]systems.Difference(nil), c.Differences...)
		*(*correction)(b.publish(corrected, who, false)) = correction{c.From, c.To, c.Causes.String(), differences}
	})

	for name, act := range map[string]func(){"join": b.link.Join, "leave": b.link.Leave, "suspend": b.link.Suspend, "resume": b.link.Resume} {
		b.addCommand(reflect.TypeFor[struct{}](), name, roleBuiltIn, func(unsafe.Pointer) error { act(); return nil })
	}
	b.addCommand(reflect.TypeFor[settings](), "configure", roleBuiltIn, func(value unsafe.Pointer) error { return b.configure((*settings)(value)) })
	b.addQuery("readLevel", reflect.TypeFor[levelRequest](), reflect.TypeFor[level](), func(value unsafe.Pointer) (unsafe.Pointer, error) {
		reply, err := b.level((*levelRequest)(value).Within)
		return unsafe.Pointer(reply), err
	})
	b.addQuery("readMesh", reflect.TypeFor[components.NetID](), reflect.TypeFor[[]surface](), func(value unsafe.Pointer) (unsafe.Pointer, error) {
		return unsafe.Pointer(b.meshOf(*(*components.NetID)(value))), nil
	})
}

// addQuery adds a built-in command that changes nothing. Its reply may be nil.
func (b *bridge) addQuery(name string, request, reply reflect.Type, ask func(unsafe.Pointer) (unsafe.Pointer, error)) {
	added := b.addCommand(request, name, roleBuiltIn, func(value unsafe.Pointer) (err error) {
		b.reply, err = ask(value)
		return err
	})
	added.reply = b.describe(reply, name+".reply").shape
}

func (b *bridge) configure(s *settings) error {
	if s.Transport != nil {
		kind := transport.Kind(*s.Transport)
		if kind != transport.Auto && kind != transport.WebTransport && kind != transport.WebSocket {
			return errors.New("the transport is " + *s.Transport + ", want auto, webtransport or websocket")
		}
		b.link.Transport.Transport = kind
	}
	if s.Lag != nil {
		const ms = float64(time.Millisecond)
		conditions := simlink.Conditions{RTT: time.Duration(s.Lag.RTT * ms), Jitter: time.Duration(s.Lag.Jitter * ms), Loss: s.Lag.Loss}
		if err := conditions.Validate(); err != nil {
			return errors.New("lag: " + err.Error())
		}
		b.link.Lag = &conditions
	}
	if s.Server != nil {
		b.link.Address = *s.Server
	}
	if s.Token != nil {
		b.client.Token = *s.Token
	}
	return nil
}

func (b *bridge) level(within *collision.Volume) (*level, error) {
	source, reply := b.client.Level().Level(), &level{}
	switch mesh, isMesh := source.Solid.(*collision.Mesh); {
	case source.Solid == nil:
	case within != nil:
		reply.Solid = surfaces(source.Solid.AppendTriangles(nil, within.Min, within.Max))
	case isMesh:
		reply.Solid = surfacesOf(mesh)
	default:
		return nil, errors.New("the level's Solid is not a Mesh, so it may have no end: give level() a box")
	}
	for _, body := range source.Bodies {
		reply.Bodies = append(reply.Bodies, levelBody{body.Name, surfacesOf(body.Mesh)})
	}
	for _, z := range source.Zones {
		reply.Zones = append(reply.Zones, zone{z.Name, z.Shape, z.Size, z.Position, z.Yaw, z.Water, z.Tag})
	}
	reply.Water = source.Water
	return reply, nil
}

// meshOf returns nil for any entity but a solid piece of scenery.
func (b *bridge) meshOf(id components.NetID) *[]surface {
	e, _ := systems.Find(b.app, id)
	piece := ecs.Get[components.Scenery](b.app, e)
	if piece == nil {
		return nil
	}
	body := b.client.Level().Body(int(piece.Number) - 1)
	if body == nil {
		return nil
	}
	return new(surfacesOf(body.Mesh))
}

func surfacesOf(mesh *collision.Mesh) []surface {
	lo, hi := mesh.Bounds()
	return surfaces(mesh.AppendTriangles(nil, lo, hi))
}

// surfaces groups triangles by material.
func surfaces(triangles collision.Geometry) (grouped []surface) {
	index := map[string]int{}
	for _, t := range triangles {
		i, isKnown := index[t.Material]
		if !isKnown {
			i, index[t.Material] = len(grouped), len(grouped)
			grouped = append(grouped, surface{Material: t.Material})
		}
		grouped[i].Positions = appendPoints(grouped[i].Positions, t.A, t.B, t.C)
	}
	return grouped
}

func appendPoints(numbers []float32, points ...mgl64.Vec3) []float32 {
	for _, p := range points {
		numbers = append(numbers, float32(p[0]), float32(p[1]), float32(p[2]))
	}
	return numbers
}
