package main

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestParseUsage(t *testing.T) {
	const (
		stat   = "77 (an (odd) name) S 1 77 77 0 -1 4194560 9000 0 3 0 120 30 555 666 20 0 9 0"
		status = "Name:\tprovider\nVmHWM:\t   3000 kB\nVmRSS:\t   2000 kB\nRssAnon:\t   1000 kB\n"
	)
	g := NewWithT(t)
	g.Expect(parseUsage(stat, status)).To(Equal(usage{cpu: 1500 * time.Millisecond, resident: 2000, anonymous: 1000, peak: 3000}))
	g.Expect(parseUsage(stat, "Name:\tprovider\n")).Error().To(HaveOccurred(), "a process that has ended must not pass for one that uses no memory")
	g.Expect(parseUsage("", status)).Error().To(HaveOccurred())
}
