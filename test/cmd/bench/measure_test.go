package main

import (
	"testing"
	"time"
)

func TestSummarizeHidesNoWrite(t *testing.T) {
	got := summarize([]cost{
		{usage: usage{cpu: 9 * time.Second, peak: 1}, awsCalls: 5, awsWrites: 1},
		{usage: usage{cpu: time.Second, peak: 3}, awsCalls: 6, kubeWrites: 2},
		{usage: usage{cpu: 2 * time.Second, peak: 2}, awsCalls: 5},
	})
	want := cost{usage: usage{cpu: 2 * time.Second, peak: 3}, awsCalls: 6, awsWrites: 1, kubeWrites: 2}
	if got != want {
		t.Errorf("summarize() = %+v, want %+v", got, want)
	}
}
