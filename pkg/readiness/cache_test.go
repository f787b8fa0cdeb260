package readiness

import (
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
)

func TestCacheCompilesOnce(t *testing.T) {
	var compiles atomic.Int32
	errBad := errors.New("bad")
	c := newCache(func(string) (int, error) {
		compiles.Add(1)
		return 0, errBad
	})

	errs := make([]error, 20)
	var wg sync.WaitGroup
	for i := range errs {
		wg.Go(func() { _, errs[i] = c.get("same") })
	}
	wg.Wait()

	g := NewWithT(t)
	g.Expect(errs).To(HaveEach(MatchError(errBad)))
	g.Expect(compiles.Load()).To(BeEquivalentTo(1), "concurrent callers share a compilation, and a failure is remembered")
}

func TestCacheIsBounded(t *testing.T) {
	g := NewWithT(t)
	compiles := map[string]int{}
	c := newCache(func(source string) (string, error) {
		compiles[source]++
		return source, nil
	})

	for i := range 3 * cacheSize {
		g.Expect(c.get(strconv.Itoa(i))).To(Equal(strconv.Itoa(i)))
		g.Expect(c.get("hot")).To(Equal("hot"))
	}

	g.Expect(c.entries.Len()).To(Equal(cacheSize))
	g.Expect(compiles["hot"]).To(Equal(1), "generated sources do not push out one in use")
}

type weight int

func (w weight) Size() int { return int(w) }

func TestCacheIsBoundedInBytes(t *testing.T) {
	g := NewWithT(t)
	c := newCache(func(string) (weight, error) { return cacheBytes / 4, nil })
	for i := range 20 {
		g.Expect(c.get(strconv.Itoa(i))).Error().NotTo(HaveOccurred())
	}
	g.Expect(c.entries.Len()).To(Equal(4))
	g.Expect(c.bytes).To(Equal(cacheBytes))
}
