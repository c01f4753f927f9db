package stored

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/plugins/ability"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/plugins/wallrun"
	"github.com/surefoot-go/surefoot/systems"
)

// description has each value that the public API gives of a character, by path. A bool is 0 or 1.
type description map[string]float64

// expected is what the release that made a save said of the original character: as it was saved, and
// after playing on for a while. The second description shows state that has no public field.
type expected struct {
	Kind         string
	Saved, Later description
}

const playOn = 400 * time.Millisecond

func (w *world) describe() description {
	d := description{}
	m := of[components.Movement](w)
	d.add(w, "Movement", map[string]any{
		"Position": m.Position, "Velocity": m.Velocity, "Yaw": m.Yaw, "ViewYaw": m.ViewYaw, "Capsule": m.Capsule,
		"Mode": min(m.Mode, components.FirstCustomMode), "OnDeck": m.Deck != 0,
	})
	d.add(w, "Settings", of[components.Settings](w))
	d.add(w, "sprint", of[sprint.State](w))
	d.add(w, "sprint.Held", of[sprint.Held](w))
	d.add(w, "stamina", of[stamina.State](w))
	d.add(w, "stance", of[stance.State](w))
	d.add(w, "stance.Eye", of[stance.Eye](w))
	d.add(w, "gait", of[gait.State](w))
	d.add(w, "turninplace", of[turninplace.State](w))
	d.add(w, "turninplace.Chosen", of[turninplace.Chosen](w))
	d.add(w, "forced", of[forced.State](w))
	d.add(w, "score", of[score](w))
	d.add(w, "sprint.Pace", of[sprint.Pace](w))
	d.add(w, "mantle", of[mantle.State](w))
	d.add(w, "slide", of[slide.State](w))
	d.add(w, "wallrun", of[wallrun.State](w))
	if casting := of[ability.Casting](w); casting != nil {
		d.add(w, "ability.Casting", casting)
		d["mana"], _ = mana.Amount(w.app, w.hero)
		for _, s := range ability.List(w.app, w.hero, nil) {
			d.add(w, "ability."+s.Ability.Name, map[string]any{"Charges": s.Charges, "Left": s.Left.Seconds()})
		}
	}
	self := systems.IDOf(w.app, w.hero)
	if s := of[ladder.State](w); s != nil {
		d.add(w, "ladder.Climbing", s.Climbing())
	}
	if s := of[spell](w); s != nil && s.Mana != 0 {
		d.add(w, "spell", map[string]any{"Mana": s.Mana, "Runes": s.Runes, "ReadyIn": (s.ReadyAt - w.Time()).Seconds(), "OwnCaster": s.Caster == self})
	}
	instances, counts := modifier.List(w.app, w.hero, nil), map[string]int{}
	d["modifiers"] = float64(len(instances))
	for _, i := range instances {
		name := i.Kind.Name(w.app)
		path := fmt.Sprintf("modifier.%s.%d", name, counts[name])
		counts[name]++
		payload, _ := modifier.Unpack[burn](i.Payload)
		d.add(w, path, map[string]any{
			"Level": i.Level, "Left": i.Left.Seconds(), "Speed": i.Speed, "Strength": i.Strength, "Payload": payload,
			"OwnSource": i.Source == self, "Curse": i.Has("curse"), "Cold": i.Has("cold"),
		})
		if i.Duration != 0 {
			d[path+".Duration"] = i.Duration.Seconds()
		}
		d["modifier."+name] = float64(modifier.Kind{Name: name}.Level(w.app, w.hero))
	}
	return d
}

// add lists the numbers and bools in a value. A nil pointer has none.
func (d description) add(w *world, path string, value any) {
	text, err := json.Marshal(value)
	w.must(err)
	var tree any
	w.must(json.Unmarshal(text, &tree))
	d.flatten(path, tree)
}

func (d description) flatten(path string, tree any) {
	switch node := tree.(type) {
	case map[string]any:
		for key, child := range node {
			d.flatten(path+"."+key, child)
		}
	case []any:
		for i, child := range node {
			d.flatten(fmt.Sprintf("%s[%d]", path, i), child)
		}
	case float64:
		d[path] = node
	case bool:
		if d[path] = 0; node {
			d[path] = 1
		}
	}
}
