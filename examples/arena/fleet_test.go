//go:build unix

package main

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/agones"
	"github.com/surefoot-go/surefoot/internal/test/agonestest"
)

func newKeyFile(t *testing.T) string {
	_, key, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	der, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "ticket.pem")
	require.NoError(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}), 0o600))
	return path
}

func TestADrainSendsPlayersOnAndBothRecordingsReplay(t *testing.T) {
	key, dir := newKeyFile(t), t.TempDir()
	list, recordings := filepath.Join(dir, "matches"), []string{filepath.Join(dir, "old.rec"), filepath.Join(dir, "new.rec")}
	old := spawn(t, "serve", "-listen", "127.0.0.1:0", "-ticket-key", key, "-send-to", list, "-record", recordings[0])
	next := spawn(t, "serve", "-listen", "127.0.0.1:0", "-ticket-key", key, "-record", recordings[1])
	oldAddress := old.await(old.stdout, "#pin=")
	nextPage, _, _ := strings.Cut(next.await(next.stdout, "#pin="), "#")
	require.NoError(t, os.WriteFile(list, []byte("\ufeff"+oldAddress+"\r\n"+nextPage+"\r\n"), 0o600))

	guest := spawn(t, "bots", "-bots", "1", "-connect", oldAddress)
	assert.Contains(t, guest.await(guest.stderr, "disconnected"), "this server needs a ticket")
	bots := spawn(t, "bots", "-bots", "1", "-json", "-connect", oldAddress, "-ticket-key", key)
	old.await(old.stderr, "client joined")
	old.signal(syscall.SIGTERM)
	_, sent, _ := strings.Cut(old.await(old.stderr, "player sent on"), "name=")
	assert.Contains(t, next.await(next.stderr, "player taken over"), "name="+sent)
	require.NoError(t, old.Wait(), "it need not wait for the end of its drain")
	bots.signal(os.Interrupt)
	assert.Contains(t, bots.await(bots.stdout, `"bots":1`), `"moved":1`)
	next.signal(os.Interrupt)
	require.NoError(t, next.Wait())

	for _, path := range recordings {
		var out strings.Builder
		assert.Zero(t, run([]string{"replay", path}, &out, &out), out.String())
	}
}

func TestATicketIsALinkToThePage(t *testing.T) {
	var out strings.Builder
	require.Zero(t, run([]string{"ticket", "-ticket-key", newKeyFile(t), "-server", "http://game.test:4433/#pin=00", "Ada"}, &out, &out), out.String())
	assert.Regexp(t, `^http://game.test:4433/#ticket=[\w-]+\.[\w-]+\.[\w-]+\n$`, out.String())
}

func TestUnderAgonesAServerIsReadyThenAllocatedAndShutsDownWhenEmpty(t *testing.T) {
	standIn := agonestest.Start(2, 7777)
	defer standIn.Close()
	t.Setenv(agones.PortVariable, standIn.Port())
	server := spawn(t, "serve", "-listen", "127.0.0.1:0")
	public := server.await(server.stdout, "http://127.0.0.1:7777/#pin=")
	// Here nothing forwards the public port, so the bot dials the server's own.
	_, rest, _ := strings.Cut(server.await(server.stderr, "msg=listening"), "addr=")
	require.NoError(t, spawn(t, "bots", "-bots", "1", "-seconds", "2", "-connect", strings.Fields(rest)[0]).Wait())
	require.NoError(t, server.Wait())

	calls := standIn.Calls()
	assert.Contains(t, calls, "/health")
	calls = slices.DeleteFunc(calls, func(call string) bool { return call == "/health" })
	assert.Equal(t, []string{"/metadata/annotation address " + public, "/ready", "/allocate", "/shutdown"}, calls)
}
