package record_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strconv"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/record"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	var file bytes.Buffer
	network := simlink.New(1)
	recorder, err := record.NewRecorder(network, &file, record.Config{Header: []byte("30")})
	check(err)
	server, err := ecs.New(&systems.Server{Listener: recorder, SnapshotRate: 30})
	check(err)
	link, err := network.Dial(simlink.Conditions{RTT: 100 * time.Millisecond})
	check(err)
	client, err := ecs.New(&systems.Client{Conn: link})
	check(err)
	for range 100 {
		const dt = 20 * time.Millisecond
		network.Advance(dt)
		check(errors.Join(client.Update(dt), recorder.Tick(dt, server.Update)))
	}
	check(recorder.Close())

	player, err := record.NewPlayer(&file)
	check(err)
	rate, err := strconv.Atoi(string(player.Header()))
	check(err)
	again, err := ecs.New(&systems.Server{Listener: player, SnapshotRate: rate})
	check(err)
	ecs.On(again, func(_ ecs.Entity, joined systems.Joined) { fmt.Println("client", joined.Client, "joined") })
	fmt.Println("differences:", player.Play(again.Update))
	// Output:
	// client 1 joined
	// differences: <nil>
}

// This file was made by another release, whose packets this one cannot run.
func ExampleReader() {
	file, err := os.ReadFile("testdata/v1.rec")
	check(err)
	reader, err := record.NewReader(bytes.NewReader(file))
	check(err)
	fmt.Println("made by", reader.Release())
	for {
		tick, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		check(err)
		for _, accepted := range tick.Accepted {
			fmt.Println("connection", accepted.Conn, "from", accepted.Addr)
		}
	}
	// Output:
	// made by v0.1.0
	// connection 1 from 192.0.2.1:1
	// connection 2 from [2001:db8::2]:2
}
