package upgrade

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// scrape lists what a query can rely on: each metric's name, "name is a TYPE" and
// "name{label}". It leaves out the Go runtime's metrics, which follow the compiler.
func scrape(t *testing.T, p program) []string {
	t.Helper()
	g := NewWithT(t)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, p.metricsURL, nil)
	g.Expect(err).NotTo(HaveOccurred())
	reply, err := http.DefaultClient.Do(request)
	g.Expect(err).NotTo(HaveOccurred())
	defer reply.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(reply.Body)
	g.Expect(err).NotTo(HaveOccurred())

	var all []string
	for name, family := range families {
		if strings.HasPrefix(name, "go_") {
			continue
		}
		all = append(all, name, name+" is a "+family.GetType().String())
		for _, series := range family.GetMetric() {
			for _, label := range series.GetLabel() {
				all = append(all, name+"{"+label.GetName()+"}")
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func keepsMetrics(t *testing.T, today program, released []string) {
	t.Helper()
	NewWithT(t).Eventually(func() []string {
		served := scrape(t, today)
		return slices.DeleteFunc(slices.Clone(released), func(m string) bool { return slices.Contains(served, m) })
	}, harness.Patience, "200ms").Should(BeEmpty(), "the release served these metrics")
}

// touchEveryMetric takes a group through its life, because a metric is served
// only once it has a value.
func (s site) touchEveryMetric(name string) {
	s.SettleGroup(name)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(xpv2.TypeReady, true))
	s.Change(name, autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(20))})
	s.Eventually(s.Sizes(name)).Should(Equal([3]int32{0, 0, 10}))
	gone := s.Delete(s.Group(name))
	s.fastForward(func(g Gomega) { g.Expect(gone()).To(BeTrue()) })
}

// haveEveryDocumentedMetric matches a scrape that lacks none of the metrics on groups in
// the release's manual. One that it lacked would go unguarded.
func haveEveryDocumentedMetric(t *testing.T) types.GomegaMatcher {
	t.Helper()
	manual, err := os.ReadFile(filepath.Join(releaseRoot(t), "docs", "monitoring.md"))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	var names []string
	for _, row := range regexp.MustCompile("(?m)^\\| `((?:aws|last|drift|rollouts?|outdated)_[a-z_]+)` \\|").FindAllSubmatch(manual, -1) {
		names = append(names, clients.MetricPrefix+string(row[1]))
	}
	NewWithT(t).Expect(names).NotTo(BeEmpty())
	return ContainElements(names)
}

func TestTheFunctionKeepsItsMetrics(t *testing.T) {
	run := func(binary string) program {
		return start(t, stack.Command{Path: binary, Args: []string{"--insecure", "--address=127.0.0.1:0"}})
	}
	release, today := binaries(t, "./cmd/function")
	before := run(release)
	NewWithT(t).Eventually(func() []string { return scrape(t, before) }, patience).Should(ContainElement(HavePrefix("grpc_server_")))
	keepsMetrics(t, run(today), scrape(t, before))
}
