//go:build unix

package main

import (
	"bufio"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// process is the arena as a child, whose stdout and stderr are read line by line.
type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr *bufio.Scanner
}

func spawn(t *testing.T, args ...string) process {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = append(os.Environ(), "TEST_AS_ARENA=1")
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	hung := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() {
		hung.Stop()
		_ = cmd.Wait()
	})
	return process{cmd, t, bufio.NewScanner(stdout), bufio.NewScanner(stderr)}
}

// await returns the next line that holds text.
func (p process) await(lines *bufio.Scanner, text string) string {
	p.t.Helper()
	for lines.Scan() {
		if strings.Contains(lines.Text(), text) {
			return lines.Text()
		}
	}
	require.FailNow(p.t, "the process ended", "it never said %q", text)
	return ""
}

func (p process) signal(signal os.Signal) { require.NoError(p.t, p.Process.Signal(signal)) }

func TestSIGTERMDrainsAndTheRecordingReplays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "match.rec")
	server := spawn(t, "serve", "-listen", "127.0.0.1:0", "-drain", "1500ms", "-record", path)
	bots := spawn(t, "bots", "-bots", "1", "-connect", server.await(server.stdout, "#pin="))
	server.await(server.stderr, "client joined")
	server.signal(syscall.SIGTERM)
	server.await(server.stderr, "msg=draining players=1")
	assert.Contains(t, bots.await(bots.stderr, "1 of 1 bots were disconnected"), "the server is shutting down")
	require.NoError(t, server.Wait())
	require.Error(t, bots.Wait())

	code, stdout, stderr := arena("replay", path)
	require.Zero(t, code, stderr)
	assert.Regexp(t, `^Replayed \d+ ticks \(.*\) bit for bit: 1 joins, \d+ effects\.\n$`, stdout)

	info, err := os.Stat(path)
	require.NoError(t, err)
	require.NoError(t, os.Truncate(path, info.Size()-3))
	code, stdout, stderr = arena("replay", path)
	require.Zero(t, code, stderr)
	assert.Regexp(t, `bit for bit.*\nThe recording is cut off there, at byte \d+`, stdout)
}

func TestASecondSIGTERMEndsTheDrain(t *testing.T) {
	server := spawn(t, "serve", "-listen", "127.0.0.1:0", "-drain", "1h")
	spawn(t, "bots", "-bots", "1", "-transport", "websocket", "-connect", server.await(server.stdout, "#pin="))
	server.await(server.stderr, "client joined")
	server.signal(syscall.SIGTERM)
	server.await(server.stderr, "draining")
	server.signal(syscall.SIGTERM)
	require.NoError(t, server.Wait())
}

func TestCtrlCEndsTheArenaCleanly(t *testing.T) {
	arena := spawn(t, "-listen", "127.0.0.1:0", "-bots", "2", "-json")
	arena.await(arena.stdout, "2 players")
	arena.signal(os.Interrupt)
	arena.await(arena.stdout, `{"bots":2,`)
	require.NoError(t, arena.Wait())
}

func TestBotsFailIfTheirServerIsKilled(t *testing.T) {
	t.Parallel()
	server := spawn(t, "serve", "-listen", "127.0.0.1:0")
	bots := spawn(t, "bots", "-bots", "1", "-seconds", "2", "-json", "-connect", server.await(server.stdout, "#pin="))
	server.await(server.stderr, "client joined")
	server.signal(syscall.SIGKILL)
	bots.await(bots.stdout, `{"bots":0,`)
	assert.Contains(t, bots.await(bots.stderr, "1 of 1 bots were disconnected"), "the server has stopped answering")
	require.Error(t, bots.Wait())
}

func TestBotsSucceedWhileTheirServerLives(t *testing.T) {
	t.Parallel()
	server := spawn(t, "serve", "-listen", "127.0.0.1:0", "-snapshot-rate", "1")
	code, stdout, stderr := arena("bots", "-bots", "2", "-seconds", "1", "-json", "-connect", server.await(server.stdout, "#pin="))
	assert.Zero(t, code, stderr)
	assert.Contains(t, stdout, `{"bots":2,`)
}

func TestBotsHearThatTheirServerHasRestarted(t *testing.T) {
	t.Parallel()
	server := spawn(t, "serve", "-listen", "127.0.0.1:0")
	address, err := url.Parse(server.await(server.stdout, "#pin="))
	require.NoError(t, err)
	bots := spawn(t, "bots", "-bots", "1", "-transport", "webtransport", "-connect", address.String())
	server.await(server.stderr, "client joined")
	server.signal(syscall.SIGKILL)
	require.Error(t, server.Wait())
	spawn(t, "serve", "-listen", address.Host)
	assert.Contains(t, bots.await(bots.stderr, "1 of 1 bots were disconnected"), "the server has restarted")
}

// writeCertificate saves httptest's, which is for 127.0.0.1.
func writeCertificate(t *testing.T) (cert, key string) {
	source := httptest.NewTLSServer(nil)
	source.Close()
	private, err := x509.MarshalPKCS8PrivateKey(source.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	cert, key = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	require.NoError(t, os.WriteFile(cert, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: source.Certificate().Raw}), 0o600))
	require.NoError(t, os.WriteFile(key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600))
	return cert, key
}

func TestServingWithARealCertificateALimitAndAnAdminPort(t *testing.T) {
	cert, key := writeCertificate(t)
	server := spawn(t, "serve", "-listen", "127.0.0.1:0", "-admin", "127.0.0.1:0", "-cert", cert, "-key", key, "-max-clients", "2", "-log-json")
	var logged struct{ Admin string }
	require.NoError(t, json.Unmarshal([]byte(server.await(server.stderr, `"admin"`)), &logged))
	address := server.await(server.stdout, "https://")

	code, _, stderr := arena("bots", "-connect", address, "-ca", cert, "-bots", "3", "-seconds", "0.1")
	assert.Equal(t, 1, code)
	assert.Regexp(t, "bot 3 of 3: .*full", stderr)

	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get(fmt.Sprintf("http://%s/healthz", logged.Admin))
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.Equal(t, "ok\n", string(body))
}
