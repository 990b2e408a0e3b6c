// Writes cpu.pb.gz and heap.pb.gz, with labels, inlined calls and a generic method.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/pprof"
	"syscall"
	"time"
)

type Stack[T any] struct{ items []T }

//go:noinline
func (s *Stack[T]) Push(item T) { s.items = append(s.items, item) }

var kept [][]byte

func inlined(size int) { kept = append(kept, make([]byte, size)) }

func cpuTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano())
}

func spin(context.Context) {
	for start := cpuTime(); cpuTime()-start < 200*time.Millisecond; {
		for i := 0; i < 1000000; i++ {
		}
	}
}

func create(name string) *os.File {
	file, err := os.Create(name)
	if err != nil {
		panic(err)
	}
	return file
}

func main() {
	runtime.MemProfileRate = 1
	var stack Stack[int]
	for i := 0; i < 100; i++ {
		inlined(4096)
		stack.Push(i)
	}
	runtime.GC()
	pprof.WriteHeapProfile(create("heap.pb.gz"))
	runtime.MemProfileRate = 0

	pprof.StartCPUProfile(create("cpu.pb.gz"))
	pprof.Do(context.Background(), pprof.Labels("route", "/checkout"), spin)
	pprof.StopCPUProfile()
}
