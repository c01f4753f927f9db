//go:build !js

package transport_test

import (
	"context"
	"fmt"
	"log"

	"github.com/surefoot-go/surefoot/net/transport"
)

func Example() {
	listener, err := transport.Listen("127.0.0.1:0", transport.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer listener.Close()

	conn, err := transport.Dial(context.Background(), listener.Address(), transport.DialConfig{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(conn.Transport(), conn.Secure())

	conn.Close("good game")
	<-conn.Done()
	if player, ok := listener.Accept(); ok {
		fmt.Println(player.Err())
	}
	// Output:
	// webtransport true
	// closed by the peer: good game
}
