package page

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
)

// brotliLevel takes about as long as gzip's best. Levels 10 and 11 take many seconds.
const brotliLevel = 7

// addCompressed adds a file in both encodings, which it makes side by side.
func (all assets) addCompressed(name string, data []byte) error {
	var zipped, squeezed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&zipped, gzip.BestCompression) // the level is valid
	var both sync.WaitGroup
	for _, w := range []io.WriteCloser{zipper, brotli.NewWriterLevel(&squeezed, brotliLevel)} {
		both.Go(func() {
			_, _ = w.Write(data) // a buffer cannot fail
			_ = w.Close()
		})
	}
	both.Wait()
	if err := all.add(name+".gz", zipped.Bytes()); err != nil {
		return err
	}
	all[name].brotli = squeezed.Bytes()
	return nil
}

// setBrotli gives a gzipped file its other encoding, which must hold the same bytes.
func (a *asset) setBrotli(encoded []byte) error {
	var plain bytes.Buffer
	_, _ = a.unzipTo(&plain) // checked in add
	if decoded, err := io.ReadAll(brotli.NewReader(bytes.NewReader(encoded))); err != nil || !bytes.Equal(decoded, plain.Bytes()) {
		return fmt.Errorf("%s.br is damaged, or is not the same build as %[1]s.gz", a.name)
	}
	a.brotli = encoded
	return nil
}

// accepts reports whether a request's Accept-Encoding allows a content coding.
func accepts(r *http.Request, wanted string) bool {
	for coding := range strings.SplitSeq(strings.ToLower(r.Header.Get("Accept-Encoding")), ",") {
		name, weight, weighted := strings.Cut(strings.ReplaceAll(coding, " ", ""), ";q=")
		if name == wanted {
			q, _ := strconv.ParseFloat(weight, 64)
			return !weighted || q > 0
		}
	}
	return false
}
