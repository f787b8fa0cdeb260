package faults

import (
	"io"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

func (s site) get(url string) string {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.Ctx, http.MethodGet, url, nil)
	s.Expect(err).NotTo(HaveOccurred())
	reply, err := http.DefaultClient.Do(request)
	s.Expect(err).NotTo(HaveOccurred())
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(reply.StatusCode).To(Equal(http.StatusOK), url)
	return string(body)
}

func TestProbesMetricsAndShutdown(t *testing.T) {
	s := newSite(t)
	leader, standby := s.startPair()
	s.settleGroup("nodes")
	s.Change("nodes", autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(20))})

	// A standby that was not ready would hold up a rolling update for good.
	for _, r := range []replica{leader, standby} {
		s.Expect(s.get(r.health + "/healthz")).To(Equal("ok"))
		s.Expect(s.get(r.health + "/readyz")).To(Equal("ok"))
	}
	s.Eventually(s.get).WithArguments(leader.metrics + "/metrics").Should(And(
		MatchRegexp(clients.MetricPrefix+`aws_calls_total\{.*CreateAutoScalingGroup.*\} 1\n`),
		MatchRegexp(clients.MetricPrefix+`drift_repairs_total\{field="maxSize".*\} 1\n`),
		ContainSubstring("controller_runtime_reconcile_total"),
	))
	s.Expect(s.get(standby.metrics + "/metrics")).NotTo(ContainSubstring("aws_calls_total{"))

	// A call that hangs must not keep the leader from stopping.
	first := s.leaseHolder()
	blocked, _ := s.stall("UpdateAutoScalingGroup", "nodes", false)
	s.applyGroup("nodes", "forProvider: {maxSize: 11}")
	s.Eventually(blocked).Should(BeClosed())
	s.Expect(leader.Stop()).To(Succeed())
	s.Expect(leader.Wait()).To(Succeed(), "its exit status")
	s.Expect(s.leaseHolder()).NotTo(Equal(first), "the lease is released, not left to expire")

	s.Settle("nodes")
	s.Expect(s.Sizes("nodes")()).To(Equal([3]int32{0, 0, 11}))
	s.Expect(standby.Stop()).To(Succeed())
	s.Expect(standby.Wait()).To(Succeed(), "its exit status")
	s.Expect(s.leaseHolder()).To(BeEmpty())
}

// Crossplane starts the provider before its CRDs, and installs only the managed kinds that are activated.
func TestSafeStart(t *testing.T) {
	t.Parallel()
	for name, order := range map[string][2]string{
		"groups first":    {"autoscalinggroups", "launchtemplates"},
		"templates first": {"launchtemplates", "autoscalinggroups"},
	} {
		t.Run(name, func(t *testing.T) {
			k := startKubernetes(t, stack.KubernetesOptions{})
			provider := startReplica(t, k)
			install(t, k, "providerconfigs", "clusterproviderconfigs", "providerconfigusages")
			s := siteOn(t, k)
			for _, plural := range order {
				install(t, k, plural)
				s.live(plural)
			}
			s.Expect(provider.Done()).NotTo(BeClosed())
			s.Expect(provider.Output()).NotTo(ContainSubstring("no matches for kind"))
		})
	}
}

func install(t *testing.T, k *stack.Kubernetes, plurals ...string) {
	t.Helper()
	o := envtest.CRDInstallOptions{ErrorIfPathMissing: true, MaxTime: patience}
	for _, plural := range plurals {
		o.Paths = append(o.Paths, filepath.Join(stack.Root(), "package", "provider", "crds", v1beta1.Group+"_"+plural+".yaml"))
	}
	NewWithT(t).Expect(envtest.InstallCRDs(k.Config, o)).Error().NotTo(HaveOccurred())
}

// live creates and deletes a resource of a kind.
func (s site) live(plural string) {
	s.t.Helper()
	const name = "nodes"
	if plural == "autoscalinggroups" {
		s.settleGroup(name)
		s.Eventually(s.Delete(s.Group(name))).Should(BeTrue())
		s.Expect(s.Cloud.GroupNames()).To(BeEmpty())
		return
	}
	s.applyTemplate(name, "ami-00000001")
	s.settleTemplate(name, 1)
	var template v1beta1.LaunchTemplate
	s.Expect(s.Kube.Client.Get(s.Ctx, s.Key(name), &template)).To(Succeed())
	s.Eventually(s.Delete(&template)).Should(BeTrue())
	s.Expect(s.Cloud.TemplateNames()).NotTo(ContainElement(name))
}
