package web_test

import (
	"fmt"
	"log"
	"net/http"

	"github.com/surefoot-go/surefoot/examples/arena/internal/web"
	"github.com/surefoot-go/surefoot/net/transport"
)

func ExampleHandler() {
	page, err := web.Handler(web.Config{})
	if err != nil {
		log.Fatal(err)
	}
	// The page dials the address that served it.
	listener, err := transport.Listen("", transport.Config{Handler: page})
	if err != nil {
		log.Fatal(err)
	}
	defer listener.Close()

	response, err := http.Get(listener.URL())
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	fmt.Println(response.Header.Get("Content-Type"))
	// Output: text/html; charset=utf-8
}
