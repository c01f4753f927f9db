package main

import (
	"log"
	"syscall/js"
)

func main() {
	isPage, hasTouch = true, js.Global().Call("matchMedia", "(pointer: coarse)").Get("matches").Bool()
	if err := play(""); err != nil {
		log.Fatal(err)
	}
}
