package modifier

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Level returns a character's resolved level of the kind, or zero. It works on the owner, the
// server and proxies.
func (k Kind) Level(app *ecs.App, e ecs.Entity) int {
	r, found := k.find(app)
	if found == nil {
		return 0
	}
	return r.levelOf(e, found.forEntity(e))
}

// levelOf reads the icons, which the owner, the server and proxies all have.
func (r *registry) levelOf(e ecs.Entity, k *kind) int {
	total, count := 0, 0
	slots := r.of(e).slots
	for i := range slots {
		switch shown := &slots[i].Icon; {
		case shown.kind() != k.index || shown.level() == 0:
		case shown.holds().Count > 0:
			total, count = k.combineHolds(total, count, shown.holds())
		default:
			total, count = k.combine(total, count, shown.level())
		}
	}
	return k.levelOf(total, count)
}

// Stacks returns how many instances of the kind a character has. All of its holds count as one. It
// works on the owner, the server and proxies.
func (k Kind) Stacks(app *ecs.App, e ecs.Entity) int {
	r, found := k.find(app)
	if found == nil {
		return 0
	}
	var room [defaultLimit]Instance
	return len(r.list(room[:0], e, found))
}

// Remaining returns the time left of a character's longest instance of the kind, which may be
// UntilRemoved. A hold has no time left.
func (k Kind) Remaining(app *ecs.App, e ecs.Entity) (longest time.Duration) {
	r, found := k.find(app)
	if found == nil {
		return 0
	}
	var room [defaultLimit]Instance
	for _, instance := range r.list(room[:0], e, found) {
		longest = max(longest, instance.Left)
	}
	return longest
}

// List appends a character's instances to a list, for a buff bar. It works on the owner, the server
// and proxies. An instance keeps its place in the order for as long as it lasts.
//
// On a proxy, Left is right to about 0.1 s in the last 3 minutes, 1 s in the last hour, and 30 s before that.
func List(app *ecs.App, e ecs.Entity, into []Instance) []Instance {
	if r := ecs.Resource[registry](app); r.started() {
		return r.list(into, e, nil)
	}
	return into
}

// list appends the instances of one kind, or of all kinds if only is nil.
func (r *registry) list(into []Instance, e ecs.Entity, only *kind) []Instance {
	slots := r.of(e).slots
	for i := range slots {
		shown := &slots[i].Icon
		if shown.level() == 0 || int(shown.kind()) >= len(r.kinds) {
			continue
		}
		switch k := r.kinds[shown.kind()]; {
		case only != nil && k != only:
		case r.simulates(e):
			into = append(into, r.describeSlot(systems.IDOf(r.app, e), k.forEntity(e), &slots[i]))
		default:
			instance := r.describe(k.forEntity(e), shown.level())
			instance.Left = durationOf(shown.left(systems.ClientOf(r.app).ProxyTime()))
			instance.Source = shown.source()
			into = append(into, instance)
		}
	}
	return into
}

// simulates reports whether this app moves a character. Otherwise the character is a proxy.
func (r *registry) simulates(e ecs.Entity) bool {
	if r.onServer {
		return true
	}
	own, ok := systems.ClientOf(r.app).Character()
	return ok && own == e
}
