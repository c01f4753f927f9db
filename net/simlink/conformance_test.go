package simlink_test

import (
	"testing"

	"github.com/surefoot-go/surefoot/net/internal/conformance"
	"github.com/surefoot-go/surefoot/net/simlink"

	"github.com/stretchr/testify/require"
)

func TestConformance(t *testing.T) {
	for name, c := range map[string]struct{ link, wrapper *simlink.Conditions }{
		"perfect": {link: &simlink.Conditions{}},
		"rough":   {link: &rough},
		"wrapped": {link: &simlink.Conditions{}, wrapper: &rough},
	} {
		t.Run(name, func(t *testing.T) {
			conformance.Run(t, func(t *testing.T) conformance.Pair {
				p := dial(t, simlink.New(1), *c.link)
				if c.wrapper != nil {
					var err error
					p.client, err = simlink.Wrap(p.client, *c.wrapper, 1, p.Now)
					require.NoError(t, err)
				}
				return conformance.Pair{Listener: p.Network, Client: p.client, Server: p.server, Pass: func() {
					p.Advance(10 * ms)
					_ = p.client.Err() // pumps a wrapped link
				}}
			})
		})
	}
}
