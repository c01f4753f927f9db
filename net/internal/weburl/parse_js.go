package weburl

import (
	"strings"
	"syscall/js"

	"github.com/surefoot-go/surefoot/net/internal/jsutil"
)

// Parse returns false unless text is an absolute URL with a host.
func Parse(text string) (u URL, ok bool) {
	err := jsutil.Try(func() {
		parsed := js.Global().Get("URL").New(text)
		part := func(name string) string { return parsed.Get(name).String() }
		u = URL{
			Scheme:   strings.TrimSuffix(part("protocol"), ":"),
			Hostname: strings.TrimSuffix(strings.TrimPrefix(part("hostname"), "["), "]"),
			Port:     part("port"),
			Target:   part("pathname") + part("search"),
			Fragment: js.Global().Call("decodeURIComponent", strings.TrimPrefix(part("hash"), "#")).String(),
		}
	})
	return u, err == nil && u.Hostname != ""
}
