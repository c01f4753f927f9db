package main

import (
	"log"
	"syscall/js"
)

func main() {
	if err := play(js.Global().Get("location").Get("origin").String()); err != nil {
		log.Fatal(err)
	}
}
