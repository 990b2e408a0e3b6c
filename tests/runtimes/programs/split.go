// heavy takes three times as long as light, and both get inlined. Usage: split SECONDS
package main

import (
	"os"
	"strconv"
	"syscall"
)

func heavy(x uint32) uint32 {
	for i := uint32(0); i < 3000; i++ { x = (x*31 + i) ^ (x >> 3) }
	return x
}

func light(x uint32) uint32 {
	for i := uint32(0); i < 1000; i++ { x = (x*31 + i) ^ (x >> 3) }
	return x
}

//go:noinline
func work(x uint32) uint32 {
	for i := 0; i < 200; i++ {
		x = light(heavy(x))
	}
	return x
}

func main() {
	seconds, _ := strconv.ParseFloat(os.Args[1], 64)
	var usage syscall.Rusage
	x := uint32(1)
	os.Stdout.WriteString("ready\n")
	for float64(usage.Utime.Nano()) < seconds*1e9 {
		x = work(x)
		syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	}
}
