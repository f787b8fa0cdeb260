package plugin

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/kubelet"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/targets"
)

const callerKey = "AKIACALLER0000000000"

var cluster = stack.Shared{Options: stack.KubernetesOptions{ProviderCRDs: true, CRDs: targets.CRDs(targets.Namespaced()...)}}

func TestMain(m *testing.M) { os.Exit(cluster.Run(m)) }

var binary = sync.OnceValues(func() (string, error) { return stack.Build(context.Background(), "./cmd/kubectl-asg") })

// A world is a harness with the plugin's environment.
type world struct {
	*harness.World

	t *testing.T

	// env overrides the environment of the next commands.
	env []string
}

// worlds gives each simulator a seed of its own, so that no two have the same IDs.
var worlds atomic.Int64

func newWorld(t *testing.T, o harness.Options) *world {
	t.Helper()
	t.Parallel()
	o.Sim.Seed = worlds.Add(1)
	return &world{World: harness.New(t, cluster.Get(t), o), t: t}
}

type result struct {
	Code           int
	Stdout, Stderr string
}

// run runs the plugin in the world's namespace, and checks that it wrote nothing to AWS.
func (w *world) run(stdin string, args ...string) result {
	w.t.Helper()
	path, err := binary()
	w.Expect(err).NotTo(HaveOccurred())
	ctx, cancel := context.WithTimeout(w.Ctx, 3*harness.Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, slices.Concat(args[:1], []string{"-n", w.Namespace}, args[1:])...)
	cmd.Env = slices.Concat(stack.OfflineEnv(), []string{
		"KUBECONFIG=" + w.Kube.Kubeconfig, "KUBERNETES_SERVICE_HOST=", "AWS_ENDPOINT_URL=" + w.Endpoint, "AWS_REGION=" + harness.Region,
		"AWS_ACCESS_KEY_ID=" + callerKey, "AWS_SECRET_ACCESS_KEY=simulated", "AWS_EC2_METADATA_DISABLED=true",
	}, w.env)
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		w.t.Fatal(err)
	}
	w.Expect(stderr.String()).NotTo(ContainSubstring("goroutine"))
	w.Expect(slices.DeleteFunc(w.Sim.Calls(), func(c awssim.Call) bool { return !c.Write || c.AccessKeyID != callerKey })).To(BeEmpty())
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// exits runs the plugin, which must exit with the code.
func (w *world) exits(code int, stdin string, args ...string) result {
	w.t.Helper()
	r := w.run(stdin, args...)
	w.Expect(r.Code).To(Equal(code), "%v printed:\n%s\n%.2000s", args, r.Stderr, r.Stdout)
	return r
}

// plan returns the JSON plan of some manifests.
func (w *world) plan(code int, manifests string, args ...string) report.Plan {
	w.t.Helper()
	var p report.Plan
	w.Expect(json.Unmarshal([]byte(w.exits(code, manifests, append([]string{"plan", "-f", "-", "-o", "json"}, args...)...).Stdout), &p)).
		To(Succeed())
	return p
}

func (w *world) text(code int, manifests string, args ...string) string {
	w.t.Helper()
	return w.exits(code, manifests, append([]string{"plan", "-f", "-"}, args...)...).Stdout
}

func (w *world) kubectl(manifests string, args ...string) {
	w.t.Helper()
	w.Expect(w.Kube.KubectlWithInput(w.Ctx, manifests, append(args, "-n", w.Namespace, "-f", "-")...)).Error().NotTo(HaveOccurred())
}

// settle waits until every resource of the namespace is synced at its generation, with no drift and no rollout.
func (w *world) settle() {
	w.t.Helper()
	w.Eventually(func(g Gomega) {
		w.Sim.Advance(5 * time.Minute)
		var groups v1beta1.AutoScalingGroupList
		var templates v1beta1.LaunchTemplateList
		g.Expect(w.Kube.Client.List(w.Ctx, &groups, client.InNamespace(w.Namespace))).To(Succeed())
		g.Expect(w.Kube.Client.List(w.Ctx, &templates, client.InNamespace(w.Namespace))).To(Succeed())
		for _, t := range templates.Items {
			g.Expect(&t).To(And(harness.HaveCondition(xpv2.TypeSynced, true), harness.HaveCondition(v1beta1.TypeRolledOut, true),
				HaveField("Status.Drift", BeEmpty())), t.Name)
		}
		for _, a := range groups.Items {
			g.Expect(&a).To(And(harness.HaveCondition(xpv2.TypeSynced, true), HaveField("Status.Drift", BeEmpty()),
				HaveField("Status.AtProvider.ARN", Not(BeEmpty()))), a.Name)
		}
	}).WithPolling(200 * time.Millisecond).Should(Succeed())
}

// apply applies manifests with kubectl, and waits until AWS matches them.
func (w *world) apply(manifests string) {
	w.t.Helper()
	w.kubectl(manifests, "apply")
	w.settle()
}

// group returns harness.GroupManifest as a document of a stream.
func (w *world) group(name string, specs ...string) string {
	w.t.Helper()
	manifest, err := harness.GroupManifest(name, specs...)
	w.Expect(err).NotTo(HaveOccurred())
	return "---\n" + manifest + "\n"
}

func template(name, forProvider string) string {
	return fmt.Sprintf(`---
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: LaunchTemplate
metadata: {name: %s}
spec:
  providerConfigRef: {kind: ProviderConfig, name: default}
  forProvider: {region: %s, %s}
`, name, harness.Region, forProvider)
}

func image(id string) string {
	return fmt.Sprintf("launchTemplateData: {imageID: ami-0000000%s, instanceType: m5.large}", id)
}

func follows(name string) string {
	return fmt.Sprintf("forProvider: {launchTemplate: {launchTemplateName: null, version: null, launchTemplateIDRef: {name: %s}}}", name)
}

func withExternalName(manifest, name string) string {
	return strings.Replace(manifest, `"metadata":{`, fmt.Sprintf(`"metadata":{"annotations":{"crossplane.io/external-name":%q},`, name), 1)
}

const drainHook = `lifecycleHooks: [{lifecycleHookName: drain, lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING", ` +
	`heartbeatTimeout: 30, defaultResult: CONTINUE}]`

func containAll(fragments ...string) OmegaMatcher {
	all := make([]OmegaMatcher, len(fragments))
	for i, f := range fragments {
		all[i] = ContainSubstring(f)
	}
	return And(all...)
}

func operations(r report.Resource) (all []string) {
	for _, w := range r.Writes {
		all = append(all, w.Operation)
	}
	return all
}

// labelled gives a manifest of w.group or of template one label.
func labelled(manifest, key, value string) string {
	label := fmt.Sprintf(`"labels":{%q:%q},`, key, value)
	return strings.NewReplacer(`"metadata":{`, `"metadata":{`+label, "metadata: {", "metadata: {"+label).Replace(manifest)
}

func rolls(size int, refresh string) string {
	return fmt.Sprintf("forProvider: {desiredCapacity: %d, instanceRefresh: {%s}}", size, refresh)
}

// ends returns how many instances a plan counts in each group.
func ends(p report.Plan) map[string]int {
	counts := map[string]int{}
	for _, d := range p.Disruptions {
		counts[d.Name] += d.Instances
	}
	return counts
}

// refused returns a plan that --fail-on-disruption must refuse.
func (w *world) refused(manifests string, args ...string) report.Plan {
	w.t.Helper()
	return w.plan(3, manifests, append(args, "--fail-on-disruption")...)
}

func (w *world) awaitReason(name string, reason xpv2.ConditionReason) {
	w.t.Helper()
	w.Eventually(w.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeRolledOut, reason == v1beta1.ReasonUpToDate, string(reason)))
}

const withNodes = "forProvider: {nodes: {source: Secret, kubeconfigSecretRef: {name: cluster, key: kubeconfig}}}"

// runKubelets makes each instance a Ready node of the test's cluster, which withNodes then reaches.
func (w *world) runKubelets() *kubelet.Kubelets {
	kubeconfig, err := os.ReadFile(w.Kube.Kubeconfig)
	w.Expect(err).NotTo(HaveOccurred())
	w.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: cluster}, stringData: {kubeconfig: %q}}`, kubeconfig))
	kubelets := kubelet.Start(kubelet.Options{Client: w.Kube.Client, Cloud: w.Cloud, Pool: w.Namespace, Namespace: w.Namespace})
	w.t.Cleanup(kubelets.Stop)
	return kubelets
}

// publish has the parameter /image name an image of the given age.
func (w *world) publish(id string, age time.Duration) {
	w.Cloud.PutImage(awssim.Image{ID: "ami-0000000" + id, Name: "node-" + id, Created: time.Now().Add(-age)})
	w.Cloud.PutParameter(awssim.Parameter{Name: "/image", Value: "ami-0000000" + id})
}

func followsImage(settings string) string {
	return "launchTemplateData: {instanceType: m5.large}, imageFrom: {ssmParameter: /image, " + settings + "}"
}

const (
	selectsPool = "forProvider: {launchTemplate: {launchTemplateName: null, version: null, " +
		"launchTemplateIDSelector: {matchLabels: {pool: a}}}}"
	frozen = `freezes: [{from: "2020-01-01T00:00:00Z", until: "2099-01-01T00:00:00Z"}]`
)
