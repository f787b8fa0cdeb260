package integration

import (
	"fmt"
	"slices"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

const (
	sweepOperation = "DescribeAutoScalingGroups"

	// fleetPatience allows for hundreds of groups on a loaded machine, under the race detector.
	fleetPatience = 10 * harness.Patience
)

// unpolled is production's timing with a poll that no test waits out. What is
// launching or being deleted is still read every five seconds.
var unpolled = clients.DefaultTiming(1000 * time.Hour)

// A fleet is many groups in one world.
type fleet struct {
	*harness.World

	names []string
}

func applyFleet(w *harness.World, size int, specs ...string) fleet {
	f := fleet{World: w}
	for i := range size {
		f.names = append(f.names, fmt.Sprintf("g-%03d", i))
		w.ApplyGroup(f.names[i], specs...)
	}
	return f
}

func (f fleet) list() []*v1beta1.AutoScalingGroup {
	var list v1beta1.AutoScalingGroupList
	f.Expect(f.Kube.Client.List(f.Ctx, &list, client.InNamespace(f.Namespace))).To(Succeed())
	var groups []*v1beta1.AutoScalingGroup
	for i := range list.Items {
		if slices.Contains(f.names, list.Items[i].Name) {
			groups = append(groups, &list.Items[i])
		}
	}
	return groups
}

// reaches waits until every group matches.
func (f fleet) reaches(matchers ...OmegaMatcher) {
	f.Eventually(f.list, fleetPatience, time.Second).Should(HaveEach(And(matchers...)))
}

func (f fleet) settles() {
	f.reaches(harness.HaveCondition(xpv2.TypeReady, true), harness.HaveCondition(xpv2.TypeSynced, true),
		HaveField("Status.Drift", BeEmpty()))
}

// quietens waits for the provider's last writes to the API server: its count of
// the config's users, and events.
func (f fleet) quietens(users int) {
	f.Eventually(func(g Gomega) {
		config := &v1beta1.ProviderConfig{}
		g.Expect(f.Kube.Client.Get(f.Ctx, f.Key("default"), config)).To(Succeed())
		g.Expect(config.Status.Users).To(BeEquivalentTo(users))
		f.Requests.Reset()
		g.Consistently(f.KubeWrites, 2*time.Second).Should(BeEmpty())
	}, fleetPatience).Should(Succeed())
}

// callsNaming returns the provider's calls to an operation that are about the name, alone or in a batch.
func callsNaming(w *harness.World, operation, name string) []awssim.Call {
	return slices.DeleteFunc(w.Calls(operation), func(c awssim.Call) bool { return !c.Names(name) })
}

// awaitReads waits until the provider has described the group n times since the calls were reset.
func awaitReads(w *harness.World, name string, n int) {
	w.Eventually(func() int { return len(callsNaming(w, sweepOperation, name)) }).Should(BeNumerically(">=", n))
}

// metricSum adds up those series of a metric that have all of the labels, each given as "name=value".
func metricSum(w *harness.World, name string, labels ...string) float64 {
	families, err := w.Metrics.Gather()
	w.Expect(err).NotTo(HaveOccurred())
	sum := 0.0
	for _, family := range families {
		for _, m := range family.GetMetric() {
			matched := 0
			for _, l := range m.GetLabel() {
				if slices.Contains(labels, l.GetName()+"="+l.GetValue()) {
					matched++
				}
			}
			if family.GetName() == clients.MetricPrefix+name && matched == len(labels) {
				sum += m.GetCounter().GetValue()
			}
		}
	}
	return sum
}
