package online_test

import (
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host/online"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/systems"
)

func ExampleLink() {
	// A game sets Address in place of Dial.
	link := &online.Link{Dial: func() (net.Conn, error) { return nil, &net.RefusedError{Cause: net.ServerFull} }}
	app, err := ecs.New(&systems.Client{}, link)
	if err != nil {
		panic(err)
	}
	defer link.Close()

	if err := app.Update(time.Second / 60); err != nil { // or link.Frame(), on the real clock
		panic(err)
	}
	fmt.Println(link.Status().Title)
	fmt.Println(link.Status().Detail)
	// Output:
	// The server is full
	// You will join as soon as someone leaves.
}
