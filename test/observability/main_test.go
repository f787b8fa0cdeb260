// Package observability tests what people and tools see of the real controllers:
// health as Flux and Argo CD judge it, events, logs, metrics, alerts, and the
// commands of the pages that describe them.
package observability

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

const (
	update = "UpdateAutoScalingGroup"

	// follows makes a group of two instances that rolls out each version of the template named nodes.
	follows = `forProvider: {desiredCapacity: 2, instanceRefresh: {preferences: {minHealthyPercentage: 0}},
		launchTemplate: {launchTemplateName: null, version: null, launchTemplateIDRef: {name: nodes}}}`
)

var cluster = stack.Shared{Options: stack.KubernetesOptions{ProviderCRDs: true}}

func TestMain(m *testing.M) {
	// The tests mostly wait, so more can run than there are cores. The command line still wins.
	if err := flag.Set("test.parallel", "5"); err != nil {
		panic(err)
	}
	os.Exit(cluster.Run(m))
}

type world struct{ *harness.World }

// newWorld gives a parallel test a world in which a refresh lasts until the test moves the clock.
func newWorld(t *testing.T, options ...harness.Options) world {
	t.Helper()
	t.Parallel()
	o := append(options, harness.Options{})[0]
	o.Sim.RefreshDuration = time.Hour
	return world{harness.New(t, cluster.Get(t), o)}
}

// applyTemplate applies the template named nodes, with the nth image.
func (w world) applyTemplate(image int) {
	w.applyTemplateWith("default", fmt.Sprintf("imageID: ami-%08d", image))
}

func (w world) applyTemplateWith(config, data string) {
	w.Apply(fmt.Sprintf(`{apiVersion: autoscaling.aws.m.crossplane.io/v1beta1, kind: LaunchTemplate, metadata: {name: nodes},
		spec: {providerConfigRef: {kind: ProviderConfig, name: %s}, forProvider: {region: %s, launchTemplateData: {instanceType: `+
		`m5.large, %s}}}}`, config, harness.Region, data))
}

// settleFollowers makes the template, and groups that follow it.
func (w world) settleFollowers(names ...string) {
	w.applyTemplate(1)
	for _, name := range names {
		w.ApplyGroup(name, follows)
	}
	for _, name := range names {
		w.Settle(name)
		w.Eventually(w.Watch(name)).
			Should(And(harness.HaveCondition(xpv2.TypeReady, true), harness.HaveCondition(v1beta1.TypeRolledOut, true)))
	}
}

func (w world) awaitRollout(name string) {
	w.Eventually(w.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeRolledOut, false, "InProgress"))
}

// endRollout moves AWS's clock until the group's RolledOut condition matches.
func (w world) endRollout(name string, rolledOut bool, fragments ...string) {
	w.Eventually(func() *v1beta1.AutoScalingGroup {
		w.Sim.Advance(20 * time.Minute)
		return w.Group(name)
	}).Should(harness.HaveCondition(v1beta1.TypeRolledOut, rolledOut, fragments...))
}

func (w world) refuse(operation, code string) (accept func()) {
	return w.Sim.Inject(awssim.Fault{Match: awssim.Operation(operation), Code: code, Message: "Not today."})
}

func (w world) read(path string) string {
	data, err := os.ReadFile(filepath.Join(stack.Root(), path))
	w.Expect(err).NotTo(HaveOccurred())
	return string(data)
}
