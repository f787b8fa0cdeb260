package observability

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// A page runs the shell blocks of a page of the manual, in the world's namespace.
type page struct {
	world

	blocks []string
	env    []string
}

func (w world) open(t *testing.T, path string) *page {
	t.Helper()
	kubectl, err := stack.Program("kubectl")
	w.Expect(err).NotTo(HaveOccurred())
	config, err := clientcmd.LoadFromFile(w.Kube.Kubeconfig)
	w.Expect(err).NotTo(HaveOccurred())
	config.Contexts[config.CurrentContext].Namespace = w.Namespace
	dir := t.TempDir()
	w.Expect(clientcmd.WriteToFile(*config, filepath.Join(dir, "config"))).To(Succeed())

	p := &page{world: w, env: append(stack.OfflineEnv(), "KUBECONFIG="+filepath.Join(dir, "config"), "KUBECACHEDIR="+dir, "KUBERC=off",
		"PATH="+filepath.Dir(kubectl)+string(os.PathListSeparator)+os.Getenv("PATH"))}
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(w.read(path), -1) {
		p.blocks = append(p.blocks, block[1])
	}
	t.Cleanup(func() {
		if !t.Failed() {
			w.Expect(p.blocks).To(BeEmpty(), "these commands were never run")
		}
	})
	return p
}

// run runs the next block, which must have the fragment, and returns its output.
func (p *page) run(fragment string) string {
	p.Expect(p.blocks).NotTo(BeEmpty())
	p.Expect(p.blocks[0]).To(ContainSubstring(fragment))
	cmd := exec.CommandContext(p.Ctx, "bash", "-euo", "pipefail", "-c", p.blocks[0])
	cmd.Dir, cmd.Env, p.blocks = stack.Root(), p.env, p.blocks[1:]
	out, err := cmd.CombinedOutput()
	p.Expect(err).NotTo(HaveOccurred(), "%s", out)
	return string(out)
}

func TestTheGitOpsPage(t *testing.T) {
	w := newWorld(t)
	p := w.open(t, "docs/gitops.md")
	w.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}`)
	w.Apply(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: argocd, name: argocd-cm}, data: {other: kept}}`)
	p.run("argocd-cm")
	var config corev1.ConfigMap
	w.Expect(w.Kube.Client.Get(w.Ctx, client.ObjectKey{Namespace: "argocd", Name: "argocd-cm"}, &config)).To(Succeed())
	key, script := "resource.customizations.health.autoscaling.aws.m.crossplane.io_", w.read("cluster/argocd/health.lua")
	w.Expect(config.Data).To(Equal(map[string]string{"other": "kept", key + "AutoScalingGroup": script, key + "LaunchTemplate": script}))

	w.SettleGroup("fine")
	w.applyTemplateWith("missing", "imageID: ami-00000001")
	w.template().becomes(stalled)
	w.Expect(strings.Split(strings.TrimSpace(p.run("Stalled")), "\n")).
		To(ConsistOf(And(HavePrefix("LaunchTemplate/nodes\t"), ContainSubstring("missing"))))
}

func TestTheIncidentsPage(t *testing.T) {
	const name, flux = "workers", "kustomize.toolkit.fluxcd.io/reconcile"
	w := newWorld(t)
	p := w.open(t, "docs/incidents.md")
	w.SettleGroup(name, "forProvider: {defaultCooldown: 60}")

	p.run(flux)
	w.Expect(w.Group(name).Annotations).To(HaveKeyWithValue(flux, "disabled"))
	p.run(`"maxSize":50`)
	w.Expect(w.Sizes(name)()).To(Equal([3]int32{0, 0, 50}))

	p.run(`["Observe"]`)
	w.Change(name,
		autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(80)), DesiredCapacity: new(int32(60)), DefaultCooldown: new(int32(5))})
	w.Rests()
	w.Eventually(w.Watch(name)).Should(HaveField("Status.Drift", HaveLen(2)))
	w.Expect(p.run("status.drift")).
		To(Equal("spec.forProvider.defaultCooldown: 5 would become 60\nspec.forProvider.maxSize: 80 would become 50\n"))
	p.run(`"maxSize":80`)

	p.run(`["*"]`)
	w.Settle(name)
	w.Expect(w.Sent(update)).To(Equal([]map[string]string{{"DefaultCooldown": "60"}}))
	w.Expect(w.Sizes(name)()).To(Equal([3]int32{0, 60, 80}))
	w.Expect(w.Group(name).Annotations).NotTo(HaveKey(flux))

	w.Eventually(func() []string { return w.Events(name) }).Should(ContainElement(ContainSubstring("defaultCooldown")))
	w.Expect(p.run("kubectl events")).To(And(ContainSubstring("maxSize from 10 to 50"), ContainSubstring("defaultCooldown from 5 to 60")))
}
