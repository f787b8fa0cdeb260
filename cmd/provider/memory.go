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
	// gcPercent is the default of GOGC.
	gcPercent = 45

	// A burst is this many bytes allocated. It has ended once a whole interval
	// allocates less than restBytes.
	burstBytes   = 8 << 20
	restBytes    = 1 << 20
	restInterval = time.Second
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
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	var atLastTick, atLastFree uint64
	for tick := time.Tick(restInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		metrics.Read(sample)
		allocated := sample[0].Value.Uint64()
		if allocated-atLastFree > burstBytes && allocated-atLastTick < restBytes {
			debug.FreeOSMemory()
			atLastFree = allocated
		}
		atLastTick = allocated
	}
}
