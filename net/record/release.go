package record

import "regexp"

const (
	// release must change whenever the protocol or a move's result does.
	release = "v0.3.0"
	// firstRelease made every file of format version 1, which names none.
	firstRelease = "v0.1.0"
)

// releaseName is narrow, since tools print what a file says.
var releaseName = regexp.MustCompile(`^v[0-9A-Za-z.+-]{1,63}$`)

// CurrentRelease returns the release of Surefoot that this build writes into
// recordings. Only the release that made a recording can be relied on to run it again.
func CurrentRelease() string { return release }
