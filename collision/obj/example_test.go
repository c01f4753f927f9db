package obj_test

import (
	"fmt"
	"strings"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/obj"
)

func Example() {
	const centimetres = `
		v 0 0 0
		v 400 0 0
		v 400 300 0
		v 0 300 0
		usemtl ice
		f 1 2 3 4`
	level, err := obj.Read(strings.NewReader(centimetres), collision.FileOptions{Scale: 0.01, ZUp: true})
	fmt.Println(level, err)
	// Output: [{[0 0 0] [4 0 0] [4 0 -3] ice} {[0 0 0] [4 0 -3] [0 0 -3] ice}] <nil>
}
