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
	t.Setenv("ARENA_STORE", filepath.Join(dir, "characters"))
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

func TestAPlayerWhomTheTargetRefusesComesBackAndIsStored(t *testing.T) {
	key, folder := newKeyFile(t), t.TempDir()
	next := spawn(t, "serve", "-listen", "127.0.0.1:0", "-ticket-key", newKeyFile(t), "-store", folder)
	old := spawn(t, "serve", "-listen", "127.0.0.1:0", "-ticket-key", key, "-store", folder, "-drain", "1h", "-send-to", next.await(next.stdout, "#pin="))
	spawn(t, "bots", "-bots", "1", "-connect", old.await(old.stdout, "#pin="), "-ticket-key", key, "-players", "goat")
	old.await(old.stderr, "client joined")
	old.signal(syscall.SIGTERM)
	_, sent, _ := strings.Cut(old.await(old.stderr, "player sent on"), "name=")
	next.await(next.stderr, "not signed by a key")
	assert.Contains(t, old.await(old.stderr, "player taken over"), "name="+sent)
	old.signal(os.Interrupt)
	require.NoError(t, old.Wait())

	code, stdout, stderr := arena("characters", "-store", folder, "-json")
	require.Zero(t, code, stderr)
	assert.Regexp(t, `^\{"player":"goat-1","version":\d+,"held":false,"server":"127.0.0.1:\d+",.*"name":"Ibex",.*"health":\d+,.*\}\n$`, stdout)

	files, _ := filepath.Glob(filepath.Join(folder, "goat*"))
	require.NoError(t, os.Truncate(files[0], 10))
	code, stdout, stderr = arena("characters", "-store", folder)
	assert.Equal(t, 1, code)
	assert.Contains(t, stdout, files[0])
	assert.Contains(t, stderr, "1 of 1 characters cannot be opened")
}

func TestAStoresPasswordIsNeverPrinted(t *testing.T) {
	// The socket's folder is empty, so nothing is dialled.
	noServer := "postgres://ada:hunter2@/game?host=" + t.TempDir()
	for _, address := range []string{
		noServer, "postgres://ada:hunter2@host:port/", "postgress://ada:hunter2@host/", "postgres:/ada:hunter2@host", "user=ada password=hunter2",
		"ada:hunter2@host/game", "postgres//ada:hunter2@host/game", "mysql://ada@host/game?pwd=hunter2",
	} {
		for _, args := range [][]string{{"serve", "-listen", "127.0.0.1:0", "-store"}, {"characters", "-store"}, {"characters"}, {}} {
			code, stdout, stderr := arena(append(args, address)...)
			assert.NotZero(t, code)
			assert.NotEmpty(t, stderr)
			assert.NotContains(t, stdout+stderr, "hunter2")
		}
	}
}

func TestSendingOnNeedsAStore(t *testing.T) {
	code, _, stderr := arena("serve", "-listen", "127.0.0.1:0", "-ticket-key", newKeyFile(t), "-send-to", "matches")
	assert.Equal(t, 2, code)
	assert.Contains(t, stderr, "-send-to needs -store")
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
