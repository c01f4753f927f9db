package systems_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/systems"
)

func TestTotalsKeepEveryCountOfAClientThatLeft(t *testing.T) {
	g := newGame(t, nil)
	g.spawn([3]float64{2, 0, 0})
	p := g.join(rough, 144)
	p.brawl(1)
	g.run(second)
	p.Link.Outage(second)
	g.run(2 * second)

	stats, totals := reflect.ValueOf(p.serverStats()), reflect.ValueOf(g.Server.Totals())
	for field, value := range stats.Fields() {
		if field.Type.Kind() == reflect.Uint64 {
			require.Equal(t, value.Uint(), totals.FieldByIndex(field.Index).Uint(), field.Name)
		}
	}

	before := g.Server.Totals()
	require.NoError(t, p.Link.SendMessage(nil))
	p.Client.Close("bye")
	g.run(2 * second)
	require.Empty(t, g.Server.Clients([]systems.Stats{}))
	require.GreaterOrEqual(t, g.Server.Totals().Moves, before.Moves)
	require.Equal(t, before.Malformed+1, g.Server.Totals().Malformed, "its last packet counts")
}
