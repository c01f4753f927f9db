// Client is the least that a page can run.
package main

func main() { println("the client runs") }
