package net_test

import (
	"fmt"

	"github.com/surefoot-go/surefoot/net"
)

func Example() {
	var w net.BitWriter
	w.Bool(true)
	w.Bits(5, 3)
	w.Int(-2)
	w.Text("gg")
	fmt.Println(w.Len(), "bits")

	var r net.BitReader
	r.Reset(w.Data())
	fmt.Println(r.Bool(), r.Bits(3), r.Int(), r.Text(16), r.End())

	r.Reset(w.Data()[:2])
	fmt.Printf("%v %v %v %q %v\n", r.Bool(), r.Bits(3), r.Int(), r.Text(16), r.End())
	// Output:
	// 30 bits
	// true 5 -2 gg <nil>
	// true 5 -2 "" the data ends too soon
}
