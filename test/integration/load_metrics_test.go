package integration

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// repairOnce makes a group, edits it, and has one outside change to it repaired.
func repairOnce(w *harness.World) {
	w.SettleGroup("g")
	w.SettleGroup("g", "forProvider: {maxSize: 11}")
	w.Change("g", autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(20))})
	w.Eventually(func() float64 { return metricSum(w, "drift_repairs_total") }).ShouldNot(BeZero())
}

func TestMetricsTellARepairFromAnEdit(t *testing.T) {
	w := world(t)
	repairOnce(w)
	w.Expect(metricSum(w, "aws_calls_total", "operation="+update, "result=success", "region="+harness.Region)).To(BeEquivalentTo(2))
	w.Expect(metricSum(w, "drift_repairs_total", "kind=AutoScalingGroup", "field=maxSize")).To(BeEquivalentTo(1))
}

func TestAlertsAndTheManualNameRealMetrics(t *testing.T) {
	w := world(t)
	repairOnce(w)
	families, err := w.Metrics.Gather()
	w.Expect(err).NotTo(HaveOccurred())
	labels := map[string][]string{}
	for _, f := range families {
		if strings.HasPrefix(f.GetName(), clients.MetricPrefix) {
			labels[f.GetName()] = []string{}
			for _, l := range f.GetMetric()[0].GetLabel() {
				labels[f.GetName()] = append(labels[f.GetName()], l.GetName())
			}
		}
	}
	read := func(path string) []byte {
		data, err := os.ReadFile(filepath.Join(stack.Root(), path))
		w.Expect(err).NotTo(HaveOccurred())
		return data
	}

	var file struct {
		Spec struct {
			Groups []struct {
				Rules []struct {
					Alert, Expr string
					Annotations map[string]string
				}
			}
		}
	}
	w.Expect(yaml.Unmarshal(read("cluster/monitoring/rules.yaml"), &file)).To(Succeed())
	w.Expect(file.Spec.Groups).To(ConsistOf(HaveField("Rules", Not(BeEmpty()))))
	manual := string(read("docs/monitoring.md"))
	for _, rule := range file.Spec.Groups[0].Rules {
		// Each rule is an aggregate of one metric.
		parts := regexp.MustCompile(`^\w+(?: by \(([\w, ]+)\) )?\((?:\w+\()?(\w+)(?:\{(\w+)=)?`).FindStringSubmatch(rule.Expr)
		w.Expect(parts).NotTo(BeNil(), rule.Alert)
		kept, metric, selected := strings.Fields(strings.ReplaceAll(parts[1], ",", "")), parts[2], strings.Fields(parts[3])
		w.Expect(labels).To(HaveKeyWithValue(metric, And(ContainElements(kept), ContainElements(selected))), rule.Alert)
		for _, used := range regexp.MustCompile(`\$labels\.(\w+)`).FindAllStringSubmatch(rule.Annotations["summary"], -1) {
			w.Expect(kept).To(ContainElement(used[1]), rule.Alert)
		}
		w.Expect(manual).To(ContainSubstring(rule.Alert))
	}
	for metric := range labels {
		w.Expect(manual).To(ContainSubstring("`" + strings.TrimPrefix(metric, clients.MetricPrefix) + "`"))
	}
}
