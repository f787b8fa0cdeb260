package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// gcPercent is the default of GOGC. A higher one raises the peak of a large fleet, and a lower one the CPU of each poll.
	gcPercent = 40

	// The provider rests once a whole restInterval allocates less than restBytes.
	restBytes    = 1 << 20
	restInterval = time.Second

	// Less garbage than this is not worth the CPU of a collection.
	garbageBytes = 6 << 20
)

// tuneRuntime spends a little CPU to save memory: the provider mostly rests, and its live heap is small.
func (c *cli) tuneRuntime(ctx context.Context) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	go freeMemoryAfterBursts(ctx)
	if c.PprofBindAddress == "0" {
		runtime.MemProfileRate = 0
	}
}

// freeMemoryAfterBursts gives memory back to the system when the provider comes to rest.
// A sweep leaves up to 20 MiB of garbage. Go would keep it until its next collection,
// which at rest does not come before the next sweep.
func freeMemoryAfterBursts(ctx context.Context) {
	for {
		// Every burst causes a collection. Waiting for one spares an idle provider the wake-ups of a ticker.
		select {
		case <-ctx.Done():
			return
		case <-nextCollection():
		}
		if waitForRest(ctx) && garbage() > garbageBytes {
			debug.FreeOSMemory()
		}
	}
}

// nextCollection returns a channel that the next garbage collection closes.
func nextCollection() <-chan struct{} {
	collected := make(chan struct{})
	runtime.AddCleanup(new(*int), func(c chan struct{}) { close(c) }, collected)
	return collected
}

// waitForRest returns false if ctx ends before the provider rests.
func waitForRest(ctx context.Context) bool {
	for {
		before := runtimeMetric("/gc/heap/allocs:bytes")
		select {
		case <-ctx.Done():
			return false
		case <-time.After(restInterval):
		}
		if runtimeMetric("/gc/heap/allocs:bytes")-before < restBytes {
			return true
		}
	}
}

// garbage estimates the bytes of heap that the process holds and does not need.
func garbage() float64 {
	held := runtimeMetric("/memory/classes/heap/objects:bytes") + runtimeMetric("/memory/classes/heap/free:bytes")
	return held - runtimeMetric("/gc/heap/live:bytes")
}

func runtimeMetric(name string) float64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64())
}
