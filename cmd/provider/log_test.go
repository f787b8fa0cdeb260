package main

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestABurstOfWritesIsLoggedInFull(t *testing.T) {
	const writes = 250 // One second of ten regions, at the default --max-aws-rate.
	for _, debug := range []bool{false, true} {
		var out strings.Builder
		log := newLogger(&out, debug)
		for range writes {
			log.Info("AWS write")
		}
		NewWithT(t).Expect(strings.Count(out.String(), "AWS write")).To(Equal(writes), "with debug=%t", debug)
	}
}

func TestTheLogIsJSONWithoutDebugLines(t *testing.T) {
	var out strings.Builder
	log := newLogger(&out, false).WithName("provider").WithValues("kind", "k").WithValues("region", "r")
	log.V(1).Info("Reconciling")
	log.Info("AWS write", "result", "success")
	NewWithT(t).Expect(out.String()).
		To(MatchRegexp(`^\{"level":"info","ts":"\d{4}-\d\d-\d\dT[^"]+","logger":"provider","msg":"AWS ` +
			`write","kind":"k","region":"r","result":"success"\}\n$`))
}
