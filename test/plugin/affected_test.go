package plugin

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/targets"
)

func TestPlanFindsTheGroupsThatAnApplySetsMoving(t *testing.T) {
	canary := func(w *world, refresh string) string { return w.group("canary", follows("nodes"), rolls(1, refresh)) }
	const first = "sequence: {name: prod, wave: 0}"
	second := func(w *world) string {
		return w.group("main", follows("nodes"), rolls(2, "sequence: {name: prod, wave: 1}"))
	}
	heldByACanary := func(w *world) {
		w.apply(template("nodes", image("a")) + canary(w, first+", paused: true") +
			second(w))
		w.kubectl(template("nodes", image("b")), "apply")
		w.awaitReason("canary", v1beta1.ReasonPaused)
		w.awaitReason("main", v1beta1.ReasonWaitingForWave)
	}
	for name, run := range map[string]func(*world){
		"a template gets the version that a group waits for": func(w *world) {
			names := func(version string) string {
				return w.group("main", rolls(2, ""), `forProvider: {launchTemplate: {launchTemplateName: nodes, version: "`+version+`"}}`)
			}
			w.apply(template("nodes", image("a")))
			w.apply(names("1"))
			w.kubectl(names("2"), "apply")
			w.awaitReason("main", v1beta1.ReasonWaitingForVersion)
			w.Expect(ends(w.refused(template("nodes", image("b"))))).To(Equal(map[string]int{"main": 2}))
		},
		"a label moves a selector": func(w *world) {
			blue, green := template("blue", image("a")), template("green", image("b"))
			w.apply(labelled(blue, "pool", "a") + green + w.group("main", selectsPool, rolls(2, "")))
			w.plan(0, labelled(green, "pool", "a"), "--fail-on-disruption")
			w.Expect(ends(w.refused(blue + labelled(green, "pool", "a")))).To(Equal(map[string]int{"main": 2}))
		},
		"a canary leaves, resumes or is deleted": func(w *world) {
			heldByACanary(w)
			w.plan(1, canary(w, first+", paused: true"), "--fail-on-disruption")
			w.Expect(w.plan(1, canary(w, first+", paused: true")+second(w), "--fail-on-disruption").Summary.Wait).To(Equal(2))
			w.Expect(ends(w.refused(canary(w, "paused: true")))).To(Equal(map[string]int{"main": 2}))
			w.Expect(ends(w.refused(canary(w, first)))).To(Equal(map[string]int{"canary": 1, "main": 2}))
			w.Expect(ends(w.refused(canary(w, first), "--delete"))).To(Equal(map[string]int{"canary": 1, "main": 2}))
		},
		"a rollout waits for its window": func(w *world) {
			w.runKubelets()
			w.apply(template("nodes", image("a")) + canary(w, first+", "+frozen) + w.group("main", follows("nodes"), withNodes,
				rolls(2, frozen)) +
				w.group("later", follows("nodes"), rolls(1, "sequence: {name: prod, wave: 1}")))
			p := w.refused(template("nodes", image("b")))
			w.Expect(ends(p)).To(Equal(map[string]int{"canary": 1, "later": 1, "main": 2}))
			w.Expect(p.Disruptions).To(HaveEach(HaveField("NotBefore", "2099-01-01T00:00:00Z")))
			w.Expect(p.Resources[0].Followers).To(HaveEach(HaveField("Effect", report.Rolls)))
			w.kubectl(template("nodes", image("b")), "apply")
			w.awaitReason("canary", v1beta1.ReasonWaitingForWindow)
			w.Expect(w.text(3, canary(w, first+", "+frozen), "--fail-on-disruption")).To(ContainSubstring("not before 2099-01-01"))
		},
		"a template follows an image": func(w *world) {
			w.apply(template("nodes", image("a")) + canary(w, ""))
			w.publish("b", 2*time.Hour)
			w.Expect(w.text(3, template("nodes", followsImage("minAge: 1h")), "--fail-on-disruption")).
				To(containAll("replaces 1 instance", "ami-0000000a -> ami-0000000b", "node-b"))
			w.Expect(w.refused(template("nodes", followsImage("minAge: 3h")))).
				To(And(HaveField("Disruptions", BeEmpty()), HaveField("Uncertain", ConsistOf(ContainSubstring("ami-0000000b")))))
		},
		"the next image is the one that the instances run": func(w *world) {
			w.publish("b", 2*time.Hour)
			main := func(refresh string) string { return w.group("main", follows("nodes"), rolls(1, refresh)) }
			w.apply(template("nodes", image("b")) + canary(w, "paused: true") + main("paused: true"))
			w.kubectl(template("nodes", image("a")), "apply")
			w.awaitReason("main", v1beta1.ReasonPaused)
			w.Expect(w.refused(template("nodes", followsImage("minAge: 0s")) + main("")).Uncertain).
				To(ConsistOf(ContainSubstring("main may roll to the present image")))
		},
		"a selector loses a subnet": func(w *world) {
			for _, name := range []string{"a", "b"} {
				w.Expect(targets.Resource{Kind: targets.Subnet, Namespace: w.Namespace, Name: name, Value: "subnet-0" + name}.
					Apply(w.Ctx, w.Kube.Client)).To(Succeed())
			}
			const subnet = "---\n{apiVersion: ec2.aws.m.upbound.io/v1beta1, kind: Subnet, metadata: {name: a}}\n"
			main := w.group("main", "forProvider: {desiredCapacity: 2, vpcZoneIdentifier: null, vpcZoneIdentifierSelector: {}}")
			w.apply(main)
			w.plan(0, main, "--prune", "--all")
			w.Expect(ends(w.refused(subnet, "--delete"))).To(HaveKey("main"))
			w.Expect(ends(w.refused(subnet+main, "--prune", "--all"))).To(HaveKey("main"))
		},
	} {
		t.Run(name, func(t *testing.T) { run(newWorld(t, harness.Options{})) })
	}
}

func TestPlanSaysWhatItCannotKnow(t *testing.T) {
	w := newWorld(t, harness.Options{})
	// Any kind with a spec can stand for a composite.
	pool := func(size int) string {
		return fmt.Sprintf("---\n{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: pool}, spec: {minAvailable: %d}}\n",
			size)
	}
	const owner = `"metadata":{"ownerReferences":[{"apiVersion":"policy/v1","kind":"PodDisruptionBudget","name":"pool","uid":"1",` +
		`"controller":true}],`
	w.kubectl(pool(1), "apply")
	plain := w.group("plain", rolls(1, ""))
	w.apply(plain + strings.Replace(w.group("composed", rolls(1, "")), `"metadata":{`, owner, 1))

	w.plan(0, pool(1)+plain, "--fail-on-disruption", "--prune", "--all")
	w.Expect(w.text(1, pool(2))).To(And(HavePrefix("The plan cannot tell"), ContainSubstring("PodDisruptionBudget pool")))
	w.refused(pool(2))
	w.refused(pool(1), "--delete")
	w.Expect(w.refused(plain, "--prune", "--all").Disruptions).To(BeEmpty())
	w.Expect(w.refused(w.group("plain", rolls(1, ""), withNodes, "forProvider: {nodes: {repair: {}}}")).Uncertain).
		To(ConsistOf(ContainSubstring("repairs")))
}

func TestPlanPrunes(t *testing.T) {
	w := newWorld(t, harness.Options{})
	mine := func(manifest string) string { return labelled(manifest, "team", "a") }
	nodes, workers := mine(template("nodes", image("a"))), mine(w.group("workers", follows("nodes"), rolls(2, "")))
	other, small := w.group("other", rolls(3, "")), mine(w.group("small", rolls(1, "")))
	w.apply(nodes + workers + other + small)

	w.plan(0, nodes+workers+small, "--prune", "-l", "team=a")
	p := w.refused(small, "--prune", "-l", "team=a")
	w.Expect(ends(p)).To(Equal(map[string]int{"workers": 2}))
	w.Expect(p.Summary).To(Equal(report.Summary{Delete: 2, Unchanged: 1, InstancesTerminated: 2}))
	w.Expect(ends(w.refused(nodes+workers, "--prune", "--all"))).To(Equal(map[string]int{"other": 3, "small": 1}))
	w.Expect(ends(w.refused(nodes+workers+w.group("small", rolls(1, "")), "--prune", "-l", "team=a"))).To(Equal(map[string]int{"small": 1}))

	for _, name := range []string{"a-first", "z-last"} {
		renamed := mine(withExternalName(w.group(name, follows("nodes"), rolls(2, "")), "workers"))
		w.Expect(w.text(1, nodes+renamed+small, "--prune", "-l", "team=a", "--fail-on-disruption")).
			To(containAll("1 to adopt", "hands workers over to "+name))
	}
}

// runPod puts a pod on a node. Its owner, if it has one, is a ReplicaSet of that Deployment.
func (w *world) runPod(name, node, deployment string) {
	w.t.Helper()
	owners := ""
	if deployment != "" {
		owners = fmt.Sprintf(`{apiVersion: apps/v1, kind: ReplicaSet, name: %s-abc, uid: %[1]s, controller: true}`, deployment)
	}
	w.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Pod, spec: {nodeName: %s, containers: [{name: app, image: app}]},
		metadata: {name: %s, labels: {app: "%s", pod-template-hash: abc}, ownerReferences: [%s]}}`, node, name, deployment, owners))
}

func TestPlanNamesWhatWouldBlockADrain(t *testing.T) {
	w := newWorld(t, harness.Options{})
	kubelets := w.runKubelets()
	w.apply(w.group("workers", withNodes, rolls(1, "")) + w.group("other", withNodes, rolls(1, "")))
	nodeOf := func(name string) string {
		w.Eventually(w.Watch(name)).Should(HaveField("Status.Nodes.Ready", BeEquivalentTo(1)))
		return kubelets.NodeName(*w.Live(name).Instances[0].InstanceId)
	}
	going, staying := nodeOf("workers"), nodeOf("other")
	for _, p := range [][3]string{
		{"bare", going, ""}, {"db-1", going, "db"}, {"web-1", going, "web"}, {"web-2", staying, "web"}, {"far-1", staying, "far"},
	} {
		w.runPod(p[0], p[1], p[2])
	}
	for _, app := range []string{"db", "far"} {
		w.Apply(fmt.Sprintf(`{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %s},
			spec: {minAvailable: 1, selector: {matchLabels: {app: %[1]s}}}}`, app))
	}

	rolled := w.group("workers", withNodes, rolls(1, ""), `forProvider: {launchTemplate: {version: "2"}}`)
	w.Expect(w.plan(1, rolled, "--nodes-context", "local").Disruptions).To(ConsistOf(And(
		HaveField("Blockers", ConsistOf(containAll("budget "+w.Namespace+"/db "), containAll("pod "+w.Namespace+"/bare", "no owner"))),
		HaveField("SingleReplicas", ConsistOf("Deployment "+w.Namespace+"/db")))))
	w.Expect(w.text(1, rolled, "--nodes-context", "nowhere")).To(containAll("replaces 1 instance", "would block a drain", "nowhere"))
}

func TestPlanDoubtsWhatLetsAWSEndInstances(t *testing.T) {
	w := newWorld(t, harness.Options{})
	const oneZone = "forProvider: {vpcZoneIdentifier: [subnet-0a]}"
	w.apply(w.group("workers", rolls(4, ""), oneZone) + w.group("empty", oneZone))

	w.Expect(w.refused(w.group("workers", rolls(4, ""))).Uncertain).To(ConsistOf(containAll("/workers", "vpcZoneIdentifier")))
	const checked = "forProvider: {healthCheckType: ELB}"
	w.Expect(w.refused(w.group("workers", rolls(4, ""), oneZone, checked)).Uncertain).To(ConsistOf(ContainSubstring("healthCheckType")))
	const shrinks = `forProvider: {scheduledActions: [{scheduledActionName: night, recurrence: "0 22 * * *", desiredCapacity: 1}]}`
	w.Expect(w.refused(w.group("workers", oneZone, shrinks)).Uncertain).To(ConsistOf(ContainSubstring("night")))
	w.plan(1, w.group("empty", checked, shrinks), "--fail-on-disruption")
}

func TestPlanDeletesWhatIsInADeletedNamespace(t *testing.T) {
	w := newWorld(t, harness.Options{})
	w.apply(template("nodes", image("a")) + w.group("workers", follows("nodes"), rolls(2, "")))
	const namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: %s}}"

	w.Expect(ends(w.refused(fmt.Sprintf(namespace, w.Namespace), "--delete"))).To(Equal(map[string]int{"workers": 2}))
	w.plan(0, fmt.Sprintf(namespace, w.Namespace), "--fail-on-disruption")
	w.plan(0, fmt.Sprintf(namespace, "another"), "--delete", "--fail-on-disruption")
}

func TestPlanPrunesTheOnlyGroupIfItsManifestLosesTheLabel(t *testing.T) {
	w := newWorld(t, harness.Options{})
	const settings = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}\n"
	workers := w.group("workers", rolls(2, ""))
	w.apply(labelled(workers, "team", "a"))

	w.plan(0, settings+workers, "--prune", "-l", "team=a", "--fail-on-disruption")
	w.Expect(ends(w.refused(labelled(settings, "team", "a")+workers, "--prune", "-l", "team=a"))).To(Equal(map[string]int{"workers": 2}))
}

func TestPlanCountsARequestedReplacementOnlyOnceItIsResumed(t *testing.T) {
	w := newWorld(t, harness.Options{})
	w.runKubelets()
	w.apply(w.group("workers", withNodes, rolls(1, "")))
	asks := func(refresh string) string {
		return strings.Replace(w.group("workers", withNodes, rolls(1, refresh)), `"metadata":{`,
			fmt.Sprintf(`"metadata":{"annotations":{%q:%q},`, v1beta1.AnnotationReplaceInstances, w.instances()["workers"][0]), 1)
	}

	w.Expect(w.text(1, asks("paused: true"), "--fail-on-disruption")).To(ContainSubstring("once resumed"))
	w.apply(asks("paused: true"))
	w.Expect(ends(w.refused(asks("")))).To(Equal(map[string]int{"workers": 1}))
}
