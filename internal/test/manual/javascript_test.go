package manual

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host/online"
	"github.com/surefoot-go/surefoot/host/page"
	"github.com/surefoot-go/surefoot/systems"
)

func TestAPageServesThePackageAsPlainModules(t *testing.T) {
	handler, err := page.Handler(page.Config{Client: "./client"})
	require.NoError(t, err)
	assert.HTTPBodyContains(t, handler.ServeHTTP, http.MethodGet, "/surefoot/index.js", nil, "connect")
}

func TestALinkJoinsByItself(t *testing.T) {
	link := &online.Link{}
	app, err := ecs.New(systems.Movement{}, &systems.Client{}, link)
	require.NoError(t, err)
	require.NoError(t, app.Err())
	assert.Equal(t, online.Connecting, link.Status().State)
}
