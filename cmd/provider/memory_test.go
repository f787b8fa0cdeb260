package main

import (
	"context"
	"runtime"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

func TestMemoryIsFreedAfterABurst(t *testing.T) {
	const forced = "/gc/cycles/forced:gc-cycles"
	before := runtimeMetric(forced)
	go freeMemoryAfterBursts(t.Context())

	// Each burst is followed by a rest. There are several, because the first may come before the goroutine listens.
	err := wait.PollUntilContextTimeout(t.Context(), 3*restInterval, time.Minute, true, func(context.Context) (bool, error) {
		if runtimeMetric(forced) > before {
			return true, nil
		}
		var burst [][]byte
		for range 64 {
			burst = append(burst, make([]byte, 1<<20))
		}
		runtime.KeepAlive(burst)
		return false, nil
	})
	if err != nil {
		t.Errorf("No collection was forced after bursts of 64 MiB: %v", err)
	}
}
