package pieces

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/net"
)

// Receiver reads chunks on a client, and gives their pieces to its scenery.
type Receiver struct {
	Scenery *world.Scenery
	Family  *replica.Family
	// Views are those that the client has accepted.
	Views world.Views
	// News are the records that have come, oldest first. They wait for the caller to show and clear.
	News []Record
	// Ack says which chunks have been read.
	Ack wire.ChunkAck

	// snapshot is that of the newest chunk.
	snapshot int64
	era      uint8
	// offer came in the chunk offerIn, and waits for those before it unless its Needs is zero.
	offer   wire.Offer
	offerIn int64
}

// Read takes a chunk, given the newest snapshot and the server's time as the client knows them. It reports
// false for a duplicate, and for a chunk that a later snapshot's has overtaken. An error changes nothing.
func (rc *Receiver) Read(r *net.BitReader, newestSnapshot int64, now time.Duration) (isNews bool, err error) {
	var head wire.Chunk
	var offer wire.Offer
	var c decoder
	head.Read(r)
	start := len(rc.News)
	for r.Bool() {
		rc.News = append(rc.News, Record{})
		record := &rc.News[len(rc.News)-1]
		if c.read(r, record, rc.Family); record.ID != 0 {
			r.Fail(rc.Scenery.Check(&record.Scenery))
		}
	}
	if r.Bool() {
		offer.Read(r)
	}
	number := wire.Unwrap(head.Number, wire.ChunkBits, rc.Ack.Newest)
	snapshot := wire.Unwrap(head.Snapshot, wire.SnapshotBits, newestSnapshot)
	if r.Err() != nil || snapshot < rc.snapshot || !rc.Ack.Add(number) {
		rc.News = rc.News[:start]
		return false, r.Err()
	}

	if snapshot > rc.snapshot {
		rc.snapshot, rc.offer = snapshot, wire.Offer{}
	}
	asOf := snapshot - head.Age
	if head.Era != rc.era {
		rc.era = head.Era
		rc.News = slices.Insert(rc.News, start, rc.removalOfAll()...)
	}
	for i := range rc.News[start:] {
		record := &rc.News[start+i]
		rc.Scenery.Receive(asOf, record.ID, &record.Scenery)
	}
	if offer.Needs > 0 {
		rc.offer, rc.offerIn = offer, number
	}
	if rc.offer.Needs > 0 && rc.Ack.HasRun(rc.Ack.Newest-rc.offerIn, rc.offer.Needs) {
		rc.Views.Add(viewOf(&rc.offer, asOf), now)
		rc.offer = wire.Offer{}
	}
	return true, nil
}

func (rc *Receiver) removalOfAll() (records []Record) {
	for slot := range rc.Scenery.Slots() {
		if rc.Scenery.InSlot(slot).Newest() != nil {
			records = append(records, Record{Slot: slot, Scenery: components.Scenery{Number: world.NumberOf(slot)}})
		}
	}
	return records
}
