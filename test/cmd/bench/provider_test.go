package main

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestParseUsage(t *testing.T) {
	const status = "Name:\tprovider\nVmHWM:\t   3000 kB\nVmRSS:\t   2000 kB\nRssAnon:\t   1000 kB\n"
	threads := []string{"1200000000 61906 9\n", "300000000 500 2\n"}
	g := NewWithT(t)
	g.Expect(parseUsage(threads, status)).To(Equal(usage{cpu: 1500 * time.Millisecond, resident: 2000, anonymous: 1000, peak: 3000}))
	g.Expect(parseUsage(threads, "Name:\tprovider\n")).Error().To(HaveOccurred(),
		"a process that has ended must not pass for one that uses no memory")
	g.Expect(parseUsage(nil, status)).Error().To(MatchError(ContainSubstring("CONFIG_SCHED_INFO")))
	g.Expect(parseUsage([]string{""}, status)).Error().To(HaveOccurred())
}
