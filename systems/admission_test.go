package systems_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestEveryAdmittedClientEitherJoinsOrIsReported(t *testing.T) {
	for reason, fail := range map[string]func(g *harness.Match, p *harness.Player){
		"the player left":         func(_ *harness.Match, p *harness.Player) { p.Leave() },
		"the handshake took over": func(_ *harness.Match, p *harness.Player) { p.Freeze(time.Hour) },
		"server closed":           func(g *harness.Match, p *harness.Player) { p.Freeze(time.Hour); g.Server.Close("") },
		`"ghost"`:                 func(*harness.Match, *harness.Player) {},
	} {
		var admitted []systems.Applicant
		server := &systems.Server{Limits: systems.Limits{HandshakeTimeout: time.Second}, Admit: func(a systems.Applicant) (systems.Admission, error) {
			if a.Token == "" {
				return systems.Admission{}, errors.New("no ticket")
			}
			admitted = append(admitted, a)
			return systems.Admission{Kind: "ghost"}, nil
		}}
		g, err := harness.New(harness.Config{Server: server})
		require.NoError(t, err)
		never, left := harness.Listen[systems.NeverJoined](g.App), harness.Listen[systems.Left](g.App)
		refused, err := g.Join(harness.PlayerConfig{Link: lagged})
		require.ErrorContains(t, err, "no ticket")
		refused.Leave()

		p, err := g.Dial(harness.PlayerConfig{Link: lagged, Client: &systems.Client{Token: "seat 3"}})
		require.NoError(t, err)
		require.NoError(t, g.RunUntil(time.Second, func() bool { return len(admitted) > 0 }))
		fail(g, p)
		if g.Run(2*time.Second) != nil { // the client was refused, which stops the harness
			require.NoError(t, g.Run(time.Second))
		}
		require.Len(t, never.Events, 1, reason)
		assert.Equal(t, admitted[0], never.Events[0].Applicant)
		assert.Contains(t, never.Events[0].Reason, reason)
		assert.Empty(t, left.Events)
	}
}

func TestAdmissionCanWait(t *testing.T) {
	answers, asked := map[string]error{}, 0
	server := &systems.Server{Limits: systems.Limits{HandshakeTimeout: 3 * time.Second}, Admit: func(a systems.Applicant) (systems.Admission, error) {
		asked++
		if err, decided := answers[a.Token]; decided {
			return systems.Admission{Yaw: 1}, err
		}
		return systems.Admission{}, systems.ErrPending
	}}
	g, err := harness.New(harness.Config{Server: server})
	require.NoError(t, err)
	never := harness.Listen[systems.NeverJoined](g.App)
	clients := map[string]*systems.Client{}
	for _, token := range []string{"admitted", "refused", "forgotten"} {
		clients[token] = &systems.Client{Token: token}
		_, err := g.Dial(harness.PlayerConfig{Link: lagged, Client: clients[token]})
		require.NoError(t, err)
	}
	require.NoError(t, g.Run(time.Second))
	assert.Empty(t, server.Clients(nil))

	answers["admitted"], answers["refused"] = nil, errors.New("banned")
	for range 400 {
		_ = g.Run(10 * time.Millisecond) // a refusal stops the harness
	}
	assert.True(t, clients["admitted"].Joined())
	assert.ErrorContains(t, clients["refused"].Err(), "banned")
	assert.ErrorContains(t, clients["forgotten"].Err(), "the handshake took over")
	require.Len(t, never.Events, 1)
	assert.Equal(t, "forgotten", never.Events[0].Token)
	asked = 0
	_ = g.Run(time.Second)
	assert.Zero(t, asked)
}
