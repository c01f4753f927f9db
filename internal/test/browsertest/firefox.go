//go:build !js

package browsertest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// firefox is a WebDriver session. It has one current window, so one call runs at a time.
type firefox struct {
	mu     sync.Mutex
	url    string
	window string
}

type object = map[string]any

// StartFirefox launches the Firefox on the PATH through geckodriver, if SUREFOOT_FIREFOX=1,
// and otherwise skips the test. Its pages serve only Eval and Close, and record no errors.
// The names lan.test and other.test lead to loopback.
func StartFirefox(t testing.TB) *Browser {
	t.Helper()
	if os.Getenv("SUREFOOT_FIREFOX") != "1" {
		t.Skip("set SUREFOOT_FIREFOX=1 where Firefox and geckodriver are installed")
	}
	driver := exec.Command("geckodriver", "--port", "0", "--websocket-port", "0")
	output, err := driver.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, driver.Start())
	t.Cleanup(func() {
		_ = driver.Process.Kill()
		_ = driver.Wait()
	})
	line, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	go func() { _, _ = io.Copy(io.Discard, output) }()

	f := &firefox{url: "http://" + regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(line) + "/session"}
	options := object{"args": []string{"-headless"}, "prefs": object{"network.dns.forceResolve": "127.0.0.1", "network.proxy.type": 0}}
	var session struct{ SessionID string }
	require.NoError(t, f.call(http.MethodPost, "", object{"capabilities": object{"alwaysMatch": object{"moz:firefoxOptions": options}}}, &session))
	f.url += "/" + session.SessionID
	t.Cleanup(func() { _ = f.call(http.MethodDelete, "", object{}, nil) })
	return &Browser{firefox: f}
}

func (f *firefox) call(method, path string, body object, value any) error {
	text, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(method, f.url+path, bytes.NewReader(text))
	if err != nil {
		return err
	}
	client := http.Client{Timeout: 2 * time.Minute, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if text, err = io.ReadAll(response.Body); err != nil || response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s, %.400s (%w)", path, response.Status, text, err)
	}
	return json.Unmarshal(text, &struct{ Value any }{value})
}

// in makes a call in one window.
func (f *firefox) in(window, method, path string, body object, value any) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.window != window {
		if err := f.call(http.MethodPost, "/window", object{"handle": window}, nil); err != nil {
			return err
		}
		f.window = window
	}
	return f.call(method, path, body, value)
}

func (f *firefox) open(t testing.TB, url string) *Page {
	t.Helper()
	var windows []string
	require.NoError(t, f.call(http.MethodGet, "/window/handles", object{}, &windows))
	var opened struct{ Handle string }
	require.NoError(t, f.in(windows[0], http.MethodPost, "/window/new", object{"type": "window"}, &opened))
	require.NoError(t, f.in(opened.Handle, http.MethodPost, "/url", object{"url": url}, nil))
	return &Page{
		Close: func() { _ = f.in(opened.Handle, http.MethodDelete, "/window", object{}, nil) },
		evaluate: func(expression string, value any) error {
			script := object{"script": "return window.eval(arguments[0])", "args": []string{expression}}
			return f.in(opened.Handle, http.MethodPost, "/execute/sync", script, value)
		},
	}
}
