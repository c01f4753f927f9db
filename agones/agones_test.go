package agones_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/agones"
	"github.com/surefoot-go/surefoot/internal/test/agonestest"
)

func TestAServerWaitsForItsSidecarAndGoesThroughItsLife(t *testing.T) {
	standIn := agonestest.Start(2, 7777)
	defer standIn.Close()
	sidecar, err := agones.Connect(t.Context(), standIn.Port())
	require.NoError(t, err)
	require.NoError(t, sidecar.Ready(t.Context(), `http://a/#pin="1"`))
	before, err := sidecar.Allocated(t.Context())
	require.NoError(t, err)
	require.NoError(t, sidecar.Allocate(t.Context()))
	after, _ := sidecar.Allocated(t.Context())
	assert.Equal(t, []bool{false, true}, []bool{before, after})
	require.NoError(t, sidecar.Shutdown(t.Context()))
	assert.Equal(t, []string{`/metadata/annotation address http://a/#pin="1"`, "/ready", "/allocate", "/shutdown"}, standIn.Calls())
}

func TestHealthIsPingedOnlyWhileTicksEnd(t *testing.T) {
	standIn := agonestest.Start(0, 7777)
	defer standIn.Close()
	sidecar, err := agones.Connect(t.Context(), standIn.Port())
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	readings := []uint64{0, 20, 20, 20, 21, 21}
	sidecar.KeepHealthy(ctx, func() uint64 {
		if len(readings) == 1 {
			stop()
			return readings[0]
		}
		readings = readings[1:]
		return readings[0]
	}, func(err error) { t.Error(err) })
	assert.Equal(t, []string{"/health", "/health"}, standIn.Calls())
}

func TestGivingUpNamesTheCause(t *testing.T) {
	standIn := agonestest.Start(1000, 7777)
	defer standIn.Close()
	ctx, stop := context.WithTimeout(t.Context(), time.Second)
	defer stop()
	_, err := agones.Connect(ctx, standIn.Port())
	assert.ErrorContains(t, err, "GET /gameserver: 503")
	_, err = agones.Connect(ctx, "80@example.com")
	assert.ErrorContains(t, err, "want 1 to 65535")
}

func Example() {
	standIn := agonestest.Start(0, 7777)
	defer standIn.Close()
	port := standIn.Port() // in a pod, os.Getenv(agones.PortVariable)

	sidecar, err := agones.Connect(context.Background(), port)
	if err != nil {
		panic(err)
	}
	fmt.Println("listen, with the PublicHost", sidecar.PublicHost)
	// Output: listen, with the PublicHost 127.0.0.1:7777
}
