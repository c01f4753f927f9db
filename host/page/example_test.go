package page_test

import (
	"fmt"
	"log"
	"net/http"

	"github.com/surefoot-go/surefoot/host/page"
	"github.com/surefoot-go/surefoot/net/transport"
)

func ExampleHandler() {
	handler, err := page.Handler(page.Config{Client: "./client"})
	if err != nil {
		log.Fatal(err)
	}
	// The client dials the address that served it.
	listener, err := transport.Listen("", transport.Config{Handler: handler})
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
