package modifier

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Handle identifies one instance for as long as the instance lasts, through saves and restores, and
// never matches a later instance. It is plain data, so predicted state can hold it. The zero value
// identifies no instance.
type Handle struct {
	character    components.NetID
	kind         ID
	number, salt uint32
}

// identity tells a character's instances apart. A count alone would not do: a respawn resets it, and
// a save brings instances that another server counted. So Salt is a hash of when and where the
// instance was made. It is never zero.
type identity struct{ Number, Salt uint32 }

func newHandle(character components.NetID, k *kind, id identity) Handle {
	return Handle{character, k.id, id.Number, id.Salt}
}

func (h Handle) identity() identity { return identity{h.number, h.salt} }

// scramble hashes some numbers, with the same result on every machine.
func scramble(values ...uint64) (hash uint64) {
	for _, value := range values {
		hash = (hash ^ value) + 0x9e3779b97f4a7c15
		hash = (hash ^ hash>>30) * 0xbf58476d1ce4e5b9
		hash = (hash ^ hash>>27) * 0x94d049bb133111eb
		hash ^= hash >> 31
	}
	return hash
}

// predictIdentity returns the identity of an instance that a step adds. Owner and server get the same.
func (s *State) predictIdentity(character components.NetID, now time.Duration, teleports uint8) identity {
	s.added++
	hash := scramble(uint64(s.added), uint64(character), uint64(now), uint64(teleports))
	return identity{uint32(hash), max(uint32(hash>>32), 1)}
}

// issued counts the instances that the server has issued to a character. It is ahead of
// State.delivered while an instance is on its way to the owner, and also after a respawn.
type issued struct{ count uint32 }

// issueIdentity returns the identity of the next instance that the server issues to a character. Its
// Number gives the order of issue.
func (r *registry) issueIdentity(e ecs.Entity, counts *issued, instance *slot) identity {
	r.issues++
	server := systems.ServerOf(r.app)
	hash := scramble(r.issues, server.Seed, uint64(server.Time()), uint64(systems.IDOf(r.app, e)), uint64(instance.Left))
	return identity{counts.count + 1, max(uint32(hash), 1)}
}

// selection picks instances to end. It never picks a hold.
type selection struct {
	// Tags, if there are any, pick among all kinds in place of Kind.
	Tags  tagSet
	ID    identity
	Kind  uint16
	Scope scope
}

type scope uint8

const (
	// justOne is the instance with the ID.
	justOne scope = iota
	// allSoFar spares the instances that the server has issued after ID.Number.
	allSoFar
	// issuedSoFar also spares the instances that steps have added.
	issuedSoFar
	every
)

func (which *selection) picks(s *slot) bool {
	if s.IsHold || !s.Tags.overlaps(which.Tags) && (which.Tags != tagSet{} || s.Kind != which.Kind) {
		return false
	}
	switch {
	case which.Scope == justOne:
		return s.ID == which.ID
	case which.Scope == every:
		return true
	case !s.Issued:
		return which.Scope == allSoFar
	}
	return int32(s.ID.Number-which.ID.Number) <= 0
}
