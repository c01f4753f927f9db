package store

import (
	"context"
	"fmt"
	"iter"
	"strings"
	"time"
	"unicode/utf8"
)

// Store keeps one record for each player. It is safe for concurrent use. No call names a player twice,
// or an id that CheckPlayer refuses.
type Store interface {
	// Read returns a record for each player, in order. A player who has no record gets a Record with only
	// Player set. With no players, it still fails if the store cannot be reached.
	Read(ctx context.Context, players []string) ([]Record, error)
	// Write replaces each player's record if the stored Version equals the given Version, and reports
	// which records it replaced. Those records are durable, and their Version is one higher. After an
	// error, each record may or may not have been replaced, or may be replaced later.
	Write(ctx context.Context, records []Record) (written []bool, err error)
	// All lists the records, in no stated order. It ends after an error.
	All(ctx context.Context) iter.Seq2[Record, error]
}

// State says whether a server has a record's character.
type State string

// The states of a record that exists.
const (
	// Free is for a character that any server may take.
	Free State = "free"
	// Held is for a character that is on its Holder.
	Held State = "held"
	// Wanted is Held, when another server has asked for the character. That server takes
	// the character once the Holder frees it, or the Lease runs out.
	Wanted State = "wanted"
)

// Record is a player's character, and who may change it.
type Record struct {
	Player string
	// Version counts the writes. It is zero for a player who has no record.
	Version uint64
	// Character is from save.Character. It is empty until the player has had one.
	Character []byte
	State     State
	// Holder is the server that holds the character or last did: its name, a space and a random text.
	Holder string
	// Lease is the time that the Holder has left, by the store's clock.
	Lease time.Duration
	// Damage, if not empty, says why the record cannot be read, and where it is. Write never replaces such a record.
	Damage string
}

// Server returns the name in Holder.
func (r Record) Server() string { return r.Holder[:max(0, strings.LastIndexByte(r.Holder, ' '))] }

// MaxPlayer is the most bytes in the id of a player who is stored.
const MaxPlayer = 512

// CheckPlayer says why an id cannot name a record, if it cannot.
func CheckPlayer(id string) error {
	if id == "" || len(id) > MaxPlayer || !utf8.ValidString(id) || strings.ContainsRune(id, 0) {
		return fmt.Errorf("the player's id %.40q cannot be stored: want 1 to %d bytes of UTF-8, with no NUL", id, MaxPlayer)
	}
	return nil
}

// Stats says how one server's use of its store has gone.
type Stats struct {
	// Err says why characters are not being stored in time, or is nil.
	Err error
	// Leases counts the characters that the server holds, and Overdue counts the held characters whose
	// last write failed.
	Leases, Overdue int
	// Writes counts the records written, and Bytes their characters' sizes.
	Writes, Bytes uint64
	// Failures counts the calls that failed, and Damaged the players who were refused for a damaged record.
	Failures, Damaged uint64
	// Lost counts the leases that another server took while this one could not write. The play since the last write was lost.
	Lost uint64
}
