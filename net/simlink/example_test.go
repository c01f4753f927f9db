package simlink_test

import (
	"fmt"
	"log"
	"time"

	"github.com/surefoot-go/surefoot/net/simlink"
)

func Example() {
	network := simlink.New(1)
	client, err := network.Dial(simlink.Conditions{RTT: 100 * time.Millisecond})
	if err != nil {
		log.Fatal(err)
	}
	server, _ := network.Accept()

	_ = client.SendDatagram([]byte("jump"))
	for range 10 {
		network.Advance(10 * time.Millisecond)
		if packet, ok := server.Receive(); ok {
			fmt.Printf("%s after %v\n", packet.Data, network.Now())
		}
	}
	// Output: jump after 50ms
}
