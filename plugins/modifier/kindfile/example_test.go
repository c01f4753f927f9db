package kindfile_test

import (
	"fmt"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier/kindfile"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	kinds, err := kindfile.Load("testdata/kinds.json")
	if err != nil {
		log.Fatal(err)
	}
	server := &systems.Server{}
	app, err := ecs.New(server, kinds)
	if err != nil {
		log.Fatal(err)
	}
	victim, _ := server.Spawn(mgl64.Vec3{}, 0)

	chill, _ := kinds.Named("chill")
	if _, err := chill.Apply(app, victim, 1, time.Second, systems.Acknowledged()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(chill.Remaining(app, victim))
	// Output: 1s
}
