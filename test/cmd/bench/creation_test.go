package main

import (
	"testing"
	"time"
)

func TestCreationHasTheMedianTimesAndTheHighestCounts(t *testing.T) {
	run := func(toReady, cpu time.Duration, calls int) figures {
		return figures{toReady: toReady, creation: cost{usage: usage{cpu: cpu}, awsCalls: calls}}
	}
	got := run(9, 1, 5).withCreations([]figures{run(4, 8, 7), run(3, 2, 6)})
	if want := run(4, 2, 7); got != want {
		t.Errorf("withCreations() = %+v, want %+v", got, want)
	}
}
