package web

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"reflect"

	"github.com/surefoot-go/surefoot/host/page"
)

//go:embed static
var embedded embed.FS

// here gives this package's path, so that a copy of the example builds its own client.
type here struct{}

func config() page.Config {
	files, _ := fs.Sub(embedded, "static") // the name is valid
	return page.Config{Files: files, Client: reflect.TypeFor[here]().PkgPath() + "/wasm", Name: "arena"}
}

// Handler serves the page, from a folder that WritePage wrote if prebuilt names one.
func Handler(prebuilt string, logger *slog.Logger) (http.Handler, error) {
	c := config()
	c.Prebuilt, c.Logger = prebuilt, logger
	handler, err := page.Handler(c)
	if err != nil {
		return nil, fmt.Errorf("%w (write one with \"arena page DIR\")", err)
	}
	return handler, nil
}

// WritePage writes the page with its client built.
func WritePage(dir string, stdout, stderr io.Writer) error {
	if err := page.Write(dir, config(), stderr); err != nil {
		return err
	}
	client, err := os.Stat(filepath.Join(dir, "arena.wasm.gz"))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(stdout, "Wrote the page to %s. Its client is %.2f MB compressed.\n", dir, float64(client.Size())/1e6)
	return err
}
