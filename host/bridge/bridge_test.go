//go:build !js

package bridge

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host/bridge/testdata/yard"
	"github.com/surefoot-go/surefoot/host/online"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/ability"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

const pageFrame, serverTick = time.Second / 75, time.Second / 60

// rig is a server and a bridge on a simulated clock. It plays the page's part.
type rig struct {
	*bridge
	t       testing.TB
	network *simlink.Network
	server  *systems.Server
	world   *ecs.App
	ticked  time.Duration
	// heard has the name of each event, after "-" if it was retracted.
	heard []string
}

func joined(t testing.TB, shared []ecs.Plugin, clientOnly ...ecs.Plugin) *rig {
	r := &rig{t: t, network: simlink.New(1)}
	r.server = &systems.Server{Listener: r.network}
	var err error
	r.world, err = ecs.New(slices.Concat(yard.Plugins(), shared, []ecs.Plugin{r.server})...)
	require.NoError(t, err)
	link := &online.Link{Dial: func() (net.Conn, error) { return r.network.Dial(simlink.Conditions{RTT: 200 * time.Millisecond}) }}
	r.bridge, err = build(slices.Concat(yard.Plugins(), shared, clientOnly, []ecs.Plugin{link, Modifiers{}}))
	require.NoError(t, err)
	link.Join()
	r.run(time.Second)
	return r
}

func (r *rig) tickServer() {
	for r.network.Advance(pageFrame); r.ticked+serverTick <= r.network.Now(); r.ticked += serverTick {
		require.NoError(r.t, r.world.Update(serverTick))
	}
}

func (r *rig) run(d time.Duration) {
	for range d / pageFrame {
		r.tickServer()
		r.args[0] = pageFrame.Seconds()
		require.Zero(r.t, r.call(opUpdate)&failed, r.failure)
		for _, e := range r.events {
			r.heard = append(r.heard, map[bool]string{true: "-"}[e.isRetracted]+r.topics[e.topic].name)
		}
	}
}

func inputOf[T any](r *rig) *T {
	return (*T)(r.inputAddresses[slices.IndexFunc(r.inputs, func(in input) bool { return in.shape.goType == reflect.TypeFor[T]() })])
}

// crowd spawns characters that run in circles, a tenth of them snared, and returns what steers them.
func crowd(t testing.TB, world *ecs.App, count int) (steer func()) {
	server := systems.ServerOf(world)
	var all []ecs.Entity
	for i := range count {
		e, err := server.Spawn(mgl64.Vec3{float64(i%32*2 - 30), 0, float64(i/32*2 + 5)}, 0)
		require.NoError(t, err)
		if all = append(all, e); i%10 == 0 {
			_, err = modifier.Snare.Apply(world, e, 1, time.Hour, systems.Immediate())
			require.NoError(t, err)
		}
	}
	return func() {
		for i, e := range all {
			in, angle := ecs.Get[components.Input](world, e), server.Time().Seconds()+float64(i)
			in.Stick, in.Yaw = mgl64.Vec2{math.Sin(angle), math.Cos(angle)}, math.Mod(angle*57, 360)-180
		}
	}
}

func TestThePackageHasTheLayoutOfTheExchange(t *testing.T) {
	source, err := os.ReadFile("../page/js/layout.ts")
	require.NoError(t, err)
	assert.Contains(t, string(source), fmt.Sprintf("LAYOUT_VERSION = %d;", layoutVersion))
	assert.Contains(t, string(source), fmt.Sprintf("{ update: %d, ray: %d, reserve: %d, command: %d }", opUpdate, opRay, opReserve, opCommand))
	assert.Contains(t, string(source), fmt.Sprintf("{ failed: %d, found: %d }", failed, found))
	for name, record := range map[string]any{"EXCHANGE": exchange{}, "ROW": row{}, "BODY": body{}, "EVENT": event{}, "HIT": hit{}, "MODIFIED": modified{}} {
		goType := reflect.TypeOf(record)
		declared := regexp.MustCompile(`(?s)const ` + name + ` = \{(.*?)\}`).FindSubmatch(source)[1]
		for _, entry := range regexp.MustCompile(`(\w+): (\d+)`).FindAllSubmatch(declared, -1) {
			want := goType.Size()
			if member, isField := goType.FieldByName(string(entry[1])); isField {
				want = member.Offset
			}
			assert.Equal(t, strconv.Itoa(int(want)), string(entry[2]), "%s.%s", name, entry[1])
		}
	}
}

func TestAnEventIsHeardOnceAndRetractedIfItDidNotHappen(t *testing.T) {
	// The game forwards the event by itself too.
	r := joined(t, nil, ecs.Func("twice", func(app *ecs.App) error { Event[yard.Waved](app); return nil }))
	r.heard = nil
	inputOf[yard.Buttons](r).Wave = true
	r.run(time.Second)
	assert.Equal(t, []string{"yard.Waved"}, r.heard)

	own, _ := r.server.Character(r.client.Stats().Client)
	_, err := modifier.Stun.Apply(r.world, own, 1, time.Second, systems.Immediate())
	require.NoError(t, err)
	r.heard = nil
	inputOf[yard.Buttons](r).Wave = true
	r.run(500 * time.Millisecond)
	assert.Subset(t, r.heard, []string{"yard.Waved", "-yard.Waved", "correction"})
	assert.Equal(t, 1.0, r.stats[1])
}

func TestAHiddenTabLetsGoOfTheStick(t *testing.T) {
	r := joined(t, nil)
	inputOf[components.Input](r).Stick[0] = 1
	r.run(time.Second)
	r.args[1] = 1
	r.run(time.Second)
	stopped := r.rows[0].position
	r.run(time.Second)
	assert.Greater(t, stopped[0], 2.0)
	assert.Equal(t, stopped, r.rows[0].position)
	assert.Zero(t, r.client.Stats().Corrections)
}

func TestAKindThatLacksAnInputDropsIt(t *testing.T) {
	r := joined(t, []ecs.Plugin{systems.Kind{Name: "plain"}})
	own, _ := r.server.Character(r.client.Stats().Client)
	require.NoError(t, r.server.SetKind(own, "plain"))
	r.run(time.Second)
	r.heard = nil
	inputOf[yard.Buttons](r).Wave = true
	r.run(time.Second)
	assert.Empty(t, r.heard)
	assert.Equal(t, "plain", r.kinds[r.rows[0].kind])
}

func TestAnEntityThatOnlyTheClientHasIsListed(t *testing.T) {
	type Spark struct{ Heat float32 }
	r := joined(t, nil, ecs.Func("sparks", func(app *ecs.App) error { Component[Spark](app); return nil }))
	spark := r.app.World().NewEntity()
	ecs.Set(r.app, spark, Spark{Heat: 3})
	r.run(pageFrame)
	at := slices.IndexFunc(r.rows, func(listed row) bool { return listed.key == keyOf(spark) })
	column := slices.IndexFunc(r.components, func(c component) bool { return c.name == "bridge.Spark" })
	assert.Equal(t, row{key: keyOf(spark)}, r.rows[at])
	assert.Equal(t, &Spark{Heat: 3}, (*Spark)(r.addresses[at*len(r.components)+column]))
}

func TestAMalformedRequestIsRefused(t *testing.T) {
	r := joined(t, nil)
	chat := opCommand + operation(slices.IndexFunc(r.commands, func(c *command) bool { return c.name == "yard.Chat" }))
	const emptyChat = 4 + 4 + 24 + 8 + 8 + 8 + 4
	for size := range emptyChat + 2 {
		r.args[0] = float64(size)
		r.call(opReserve)
		assert.Equal(t, size != emptyChat, r.call(chat)&failed != 0, "%d bytes", size)
	}
	r.request = slices.Repeat([]byte{0xff}, emptyChat)
	assert.NotZero(t, r.call(chat)&failed)
}

func TestARayEntersACapsuleWhereAMarchDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	point := func() mgl64.Vec3 {
		return mgl64.Vec3{random.NormFloat64(), random.NormFloat64() + 0.5, random.NormFloat64()}
	}
	const height, radius, step = 1.2, 0.4, 0.001
	hits := 0
	for i := range 500 {
		from := point().Mul(1.5)
		way := point().Mul(0.5).Sub(from).Normalize()
		if i%50 == 0 {
			from, way = mgl64.Vec3{from[0] / 5, 3, 0}, mgl64.Vec3{0, -1, 0}
		}
		marched := math.Inf(1)
		for d := 0.0; d < 10 && d < marched; d += step {
			if p := from.Add(way.Mul(d)); p.Sub(mgl64.Vec3{0, min(max(p[1], 0), height), 0}).Len() <= radius {
				marched = d
				hits++
			}
		}
		assert.InDelta(t, min(marched, 99), min(enterCapsule(from, way, height, radius), 99), 2*step, "from %v along %v", from, way)
	}
	assert.Greater(t, hits, 100)
}

func TestNamesAreThoseOfJavaScript(t *testing.T) {
	for name, want := range map[string]string{"ViewYaw": "viewYaw", "ID": "id", "HPLeft": "hpLeft", "X": "x", "RTT": "rtt", "NetID": "netID"} {
		assert.Equal(t, want, lowerCamel(name))
	}
	assert.Equal(t, "lagcomp.Projectile[yard.Coin]", nameOf(reflect.TypeFor[lagcomp.Projectile[yard.Coin]]()))
}

func TestATypeThatCannotCrossIsNamed(t *testing.T) {
	type Tree struct{ Children []Tree }
	type Table struct{ Rows map[int]int }
	type Label struct{ Text string }
	type Twins struct{ ID, Id int } //nolint:revive,staticcheck // the clash is the test
	for want, declare := range map[string]func(*ecs.App){
		"holds its own type":             func(app *ecs.App) { Event[Tree](app) },
		"bridge.Table.Rows is a map":     func(app *ecs.App) { Command(app, func(Table) error { return nil }) },
		"bridge.Label is used in place":  Component[Label],
		"two fields that a page":         func(app *ecs.App) { Input[Twins](app) },
		"yard.Buttons is a character's ": func(app *ecs.App) { Input[yard.Buttons](app) },
	} {
		_, err := build(append(yard.Plugins(), ecs.Func("mistake", func(app *ecs.App) error { declare(app); return nil })))
		assert.ErrorContains(t, err, want)
	}
}

func TestAPageReadsItsHotbar(t *testing.T) {
	bolt := ability.Ability{Name: "bolt", Charges: 2, Cooldown: 4 * time.Second, Cost: ability.Cost{"mana": 30}}
	r := joined(t, []ecs.Plugin{bolt, ability.Resource{Name: "rage", StartShare: new(0.0)}, ability.Resource{Name: "mana", Max: 50}}, Abilities{})
	ask := func(name string, request unsafe.Pointer) unsafe.Pointer {
		at := slices.IndexFunc(r.commands, func(c *command) bool { return c.name == name })
		require.NoError(t, r.commands[at].run(request))
		return r.reply
	}
	own, _ := r.client.Character()
	require.NoError(t, bolt.Press(r.app, own))
	r.run(time.Second)
	assert.Equal(t, hotbar{
		Abilities: []hotbarAbility{{Name: "bolt", Charges: 1, MaxCharges: 2, Left: 3 * time.Second, Progress: 0.25, Obstacle: "unaffordable"}},
		Resources: []hotbarResource{{"mana", 20, 50}, {"rage", 0, 100}},
	}, *(*hotbar)(ask("readHotbar", nil)))
	assert.Equal(t, "bolt", *(*string)(ask("readAbilityName", unsafe.Pointer(new(bolt.ID())))))
	assert.Zero(t, ask("readAbilityName", unsafe.Pointer(new(ability.ID))))

	r.link.Leave()
	r.run(time.Second)
	assert.Empty(t, (*hotbar)(ask("readHotbar", nil)).Abilities)
}

func TestTheSchemaIsJSON(t *testing.T) {
	const awkward = "a \"b\" \\ \n é"
	b, err := build(append(yard.Plugins(), Modifiers{}, DebugLines{}, systems.Kind{Name: awkward}))
	require.NoError(t, err)
	var schema struct{ Kinds, Modifiers []string }
	require.NoError(t, json.Unmarshal([]byte(b.schema), &schema))
	assert.Equal(t, []string{"", awkward}, schema.Kinds)
	assert.Contains(t, schema.Modifiers, "snare")
}

func TestTypesReplaceOnlyTheirOwnFile(t *testing.T) {
	b, err := build(yard.Plugins())
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "game.d.ts")
	require.NoError(t, os.WriteFile(file, []byte(generatedMark), 0o600))
	require.NoError(t, b.writeTypes([]string{file}, nil))
	types, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Contains(t, string(types), "\"yard.Waves\": {\n      readonly count: number;\n      /** Owner only. */ readonly last: number;\n    };")
	assert.NotContains(t, string(types), "books.")

	require.NoError(t, os.WriteFile(file, []byte("my work"), 0o600))
	require.ErrorContains(t, b.writeTypes([]string{file}, nil), "left as it is")
	require.ErrorContains(t, b.writeTypes([]string{"main.go"}, nil), "give it one file")
}

func TestAFrameAllocatesNothing(t *testing.T) {
	r := joined(t, nil)
	crowd(t, r.world, 20)
	r.run(time.Second)
	require.Len(t, r.rows, 21)
	waved := yard.Waved{Tool: 1}
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		r.publishCopy(r.topics[slices.IndexFunc(r.topics, func(t *topic) bool { return t.name == "yard.Waved" })], ecs.Entity{}, unsafe.Pointer(&waved), false)
		r.gather()
		r.eventsAreRead = true
	}))
}

// BenchmarkGather times what the bridge adds to a client's frame.
func BenchmarkGather(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count, " characters"), func(b *testing.B) {
			r := joined(b, nil)
			crowd(b, r.world, count-1)
			r.run(3 * time.Second)
			require.Len(b, r.rows, count)
			for b.Loop() {
				r.gather()
			}
		})
	}
}
