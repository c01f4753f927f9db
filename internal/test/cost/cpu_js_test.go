package cost

import (
	"syscall/js"
	"time"
)

var process = js.Global().Get("process")

// cpuTime returns the CPU time that Node.js has used.
func cpuTime() time.Duration {
	usage := process.Call("cpuUsage")
	return time.Duration(usage.Get("user").Float()+usage.Get("system").Float()) * time.Microsecond
}
