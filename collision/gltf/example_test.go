package gltf_test

import (
	"fmt"
	"os"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/gltf"
)

func Example() {
	level, err := gltf.Load(os.DirFS("testdata"), "rink.gltf", collision.FileOptions{})
	fmt.Println(level, err)
	// Output: [{[0 1 0] [0 1 4] [4 1 0] ice} {[0 1 4] [4 1 4] [4 1 0] ice}] <nil>
}
