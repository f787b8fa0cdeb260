package plugin

import (
	"fmt"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

func TestPlanOfAnEditedTemplateListsItsGroupsHarmFirst(t *testing.T) {
	w := newWorld(t, harness.Options{})
	inWave := func(size, wave int, more string) string {
		return fmt.Sprintf("forProvider: {desiredCapacity: %d, instanceRefresh: {sequence: {name: prod, wave: %d}}, %s}", size, wave, more)
	}
	all := template("nodes", image("a")) + w.group("canary", follows("nodes"), inWave(1, 1, "")) +
		w.group("main", follows("nodes"), inWave(3, 2, drainHook)) +
		w.group("lazy", follows("nodes"), "forProvider: {desiredCapacity: 2}") +
		w.group("pinned", follows("nodes"), `forProvider: {launchTemplate: {version: "1"}}`) +
		w.group("held", follows("nodes"), "forProvider: {desiredCapacity: 1, instanceRefresh: {paused: true}}")
	w.Expect(w.text(1, all)).To(containAll("No running instance", "launchTemplateID: (unset) -> (known after apply", "6 to create"))
	w.apply(all)
	w.MakeGroup("stranger", 0)
	w.Change("stranger", autoscaling.UpdateAutoScalingGroupInput{
		LaunchTemplate: &types.LaunchTemplateSpecification{LaunchTemplateName: new("nodes"), Version: new("$Latest")},
	})
	w.Expect(w.text(0, all, "--fail-on-disruption")).To(Equal("No changes in AWS for 6 resources.\n"))

	edited := template("nodes", image("b"))
	w.Sim.ResetCalls()
	p := w.plan(3, edited, "--fail-on-disruption")
	w.Expect(slices.DeleteFunc(w.Calls("DescribeLaunchTemplateVersions"), func(c awssim.Call) bool { return c.AccessKeyID != callerKey })).
		To(HaveLen(1), "the version that the instances run was read with the template")
	disruption := func(name string, instances int, wave int32, hook bool) report.Disruption {
		return report.Disruption{
			Namespace: w.Namespace, Name: name, Effect: report.Replace, Instances: instances,
			Sequence: "prod", Wave: &wave, TerminationHook: hook, Causes: []string{"launchTemplate.version"},
		}
	}
	w.Expect(p.Disruptions).To(Equal([]report.Disruption{disruption("canary", 1, 1, false), disruption("main", 3, 2, true)}))
	effects := map[string]report.Following{}
	for _, f := range p.Resources[0].Followers {
		effects[f.ExternalName] = f.Effect
	}
	w.Expect(effects).To(Equal(map[string]report.Following{
		"canary": report.Rolls, "main": report.Rolls, "lazy": report.NewInstances, "stranger": report.NewInstances, "held": report.Held,
		"pinned": report.Stays,
	}))
	text := w.text(1, edited)
	w.Expect(text).To(And(HavePrefix("Disruption: this replaces 4 instances in 2 groups."),
		containAll("imageID: ami-0000000a -> ami-0000000b", "version: 1 -> 2 (expected; known after apply)", "once resumed")))
	w.Expect(w.text(1, edited, "-o", "markdown")).
		To(ContainSubstring("/main` | replaces 3 instances | wave 2 of `prod` | left to a hook |"))

	pausedCanary := w.group("canary", follows("nodes"), inWave(1, 1, ""), "forProvider: {instanceRefresh: {paused: true}}")
	w.Expect(w.text(1, edited+pausedCanary)).
		To(containAll("replaces 3 instances in 1 group", "only once group canary in wave 1 is rolled out, and that one is Paused"))
}

func TestPlanOfAGroupWithNodes(t *testing.T) {
	w := newWorld(t, harness.Options{})
	const size, nodes = "forProvider: {desiredCapacity: 2, instanceRefresh: {}}",
		"forProvider: {nodes: {source: Secret, kubeconfigSecretRef: {name: prod, key: kubeconfig}}}"
	w.apply(w.group("workers", size))

	drained := w.group("workers", size, nodes)
	p := w.plan(1, drained)
	w.Expect(p.Disruptions).To(BeEmpty())
	w.Expect(operations(p.Resources[0])).To(Equal([]string{"PutLifecycleHook"}))
	w.apply(drained)
	w.Eventually(func() []awssim.Call { return w.Calls("PutLifecycleHook") }).Should(HaveLen(1))
	w.plan(0, drained)

	rolled := w.group("workers", size, nodes, `forProvider: {launchTemplate: {version: "2"}}`)
	w.Expect(w.plan(1, rolled).Disruptions).To(ConsistOf(And(HaveField("Instances", 2), HaveField("Drained", true))))
	w.Expect(w.text(1, rolled, "-o", "markdown")).To(ContainSubstring("| drained |"))
	w.Expect(operations(w.plan(1, w.group("workers", size)).Resources[0])).To(Equal([]string{"DeleteLifecycleHook"}))

	id := *w.Live("workers").Instances[0].InstanceId
	w.Expect(w.exits(2, "", "replace", "workers", "i-0bad").Stderr).To(ContainSubstring("not in the group"))
	w.Expect(w.exits(2, "", "replace", "workers", "no-node").Stderr).To(ContainSubstring("cannot be read as a node"))
	w.exits(0, "", "replace", "workers", id)
	w.Expect(w.Group("workers").Annotations).To(HaveKeyWithValue(v1beta1.AnnotationReplaceInstances, id))
	w.Expect(w.plan(1, drained).Disruptions).To(ConsistOf(HaveField("Instances", 1)))

	// Its hook is gone before the refresh starts.
	undrained := w.group("workers", size, `forProvider: {launchTemplate: {version: "2"}}`)
	w.Expect(w.text(1, undrained)).To(And(ContainSubstring("NOT drained"), Not(ContainSubstring("are drained"))))

	imported := w.importGroups("workers")
	w.Expect(imported.Stdout).NotTo(ContainSubstring("lifecycleHooks"))
	w.Expect(imported.Stderr).To(ContainSubstring("it belongs to spec.forProvider.nodes"))
}

// Each of these harms comes only in a later reconcile, or from a field that has left the manifest.
func TestPlanCountsTheInstancesThatEnd(t *testing.T) {
	w := newWorld(t, harness.Options{})
	const base = "forProvider: {scalingMode: External, instanceRefresh: {}}, initProvider: {desiredCapacity: 4}"
	w.apply(w.group("workers", base) + w.group("empty"))
	w.MakeGroup("theirs", 5)
	for _, c := range []struct {
		reason, manifest string
		want             []string
	}{
		{"a lower maximum ends the excess", w.group("workers", base, "forProvider: {maxSize: 1}"), []string{"terminate 3 false"}},
		{"a gradual reduction ends none", w.group("workers", base, "forProvider: {maxSize: 1, maxSizeReduction: Gradual}"), nil},
		{"AWS does not show which instances are in a subnet", w.group("workers", base, "forProvider: {vpcZoneIdentifier: [subnet-0a]}"),
			[]string{"replace 4 true"}},
		{"the refresh waits for the new hook, and still comes",
			w.group("workers", base, `forProvider: {launchTemplate: {version: "2"}, `+drainHook+`}`), []string{"replace 4 false"}},
		{"an adoption tags first, and shrinks afterwards", withExternalName(w.group("adopter", "forProvider: {maxSize: 2}"), "theirs"),
			[]string{"terminate 3 false"}},
		{"a group with no instances loses none", w.group("empty", "forProvider: {vpcZoneIdentifier: [subnet-0a]}"), nil},
		{"a tag is harmless", w.group("workers", base, "forProvider: {tags: [{key: a}]}"), nil},
	} {
		var got []string
		for _, d := range w.plan(1, c.manifest).Disruptions {
			got = append(got, fmt.Sprint(d.Effect, " ", d.Instances, " ", d.UpTo))
		}
		w.Expect(got).To(Equal(c.want), c.reason)
	}
}

func TestPlanMergesAsTheResourceWasApplied(t *testing.T) {
	w := newWorld(t, harness.Options{})
	const tagged = "forProvider: {tags: [{key: team, value: a}], defaultCooldown: 60}"
	w.kubectl(w.group("client", tagged), "apply")
	w.kubectl(w.group("flux", tagged), "apply", "--server-side", "--field-manager=kustomize-controller")
	w.kubectl(w.group("helm", tagged), "create", "--field-manager=helm")
	w.settle()
	p := w.plan(1, w.group("client")+w.group("flux")+w.group("helm"))
	w.Expect(p.Resources).To(HaveLen(3))
	for _, r := range p.Resources {
		w.Expect(operations(r)).To(ConsistOf("DeleteTags", "UpdateAutoScalingGroup"), r.Name)
	}
	saved, err := w.Kube.Kubectl(w.Ctx, "get", "asg", "-n", w.Namespace, "-o", "yaml")
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(w.plan(0, saved).Summary.Unchanged).To(Equal(3))
}

func TestPlanReadsAsTheConditionsWill(t *testing.T) {
	w := newWorld(t, harness.Options{})
	w.MakeGroup("taken", 1)
	broken := w.group("taken") + w.group("lost", follows("missing")) + w.group("absent", "managementPolicies: [Observe]")
	p := w.plan(2, broken)
	w.kubectl(broken, "apply")
	w.Expect(p.Resources).To(HaveLen(3))
	for _, r := range p.Resources {
		w.Expect(r.Writes).To(BeEmpty())
		w.Eventually(func() string { return w.Group(r.Name).GetCondition(xpv2.TypeSynced).Message }).
			Should(And(Not(BeEmpty()), Equal(r.Error)))
	}

	observed := withExternalName(w.group("watcher", "managementPolicies: [Observe], forProvider: {maxSize: 3}"), "taken")
	w.Expect(w.text(0, observed)).To(containAll("maxSize: 10 -> 3", "does not allow Update"))
	w.Expect(w.text(2, w.group("bad", "forProvider: {minSize: 11}")+w.group("typo", "forProvider: {maxSise: 1}")+w.group("fine"))).
		To(containAll("document 1", "minSize", `unknown field "spec.forProvider.maxSise"`, "1 to create, 2 with an error"))
}

func TestPlanResolvesTheOtherKindsOfItsInput(t *testing.T) {
	w := newWorld(t, harness.Options{Stopped: true})
	subnet := "---\n{apiVersion: ec2.aws.m.upbound.io/v1beta1, kind: Subnet, metadata: {name: a, labels: {tier: private}}}\n"
	group := w.group("workers", "forProvider: {vpcZoneIdentifier: null, vpcZoneIdentifierSelector: {matchLabels: {tier: private}}}")
	w.Expect(w.text(2, group)).To(ContainSubstring("no resources matched selector"))
	w.Expect(w.text(1, subnet+group)).To(ContainSubstring("vpcZoneIdentifier: (unset) -> (known after apply: Subnet a)"))

	w.Namespace += "-new"
	w.Expect(w.text(2, w.group("workers"))).To(ContainSubstring("not found"))
	w.Expect(w.text(1, "{apiVersion: v1, kind: Namespace, metadata: {name: "+w.Namespace+"}}\n"+w.group("workers"))).
		To(containAll("1 to create", "ProviderConfig default does not exist"))
}

func TestPlanNeverPrintsUserData(t *testing.T) {
	w := newWorld(t, harness.Options{})
	secret := func(text string) string {
		return "---\napiVersion: v1\nkind: Secret\nmetadata: {name: boot}\nstringData: {script: \"#!/bin/sh " + text + "\"}\n"
	}
	inline := func(name, data string) string {
		return template(name, "launchTemplateData: {imageID: ami-0000000a, "+data+"}")
	}
	w.apply(secret("hunter1") + inline("inline", `userData: "#!/bin/sh hunter1"`) +
		inline("secret", "instanceType: m5.large, userDataSecretRef: {name: boot, key: script}") +
		w.group("workers", follows("secret"), "forProvider: {desiredCapacity: 1, instanceRefresh: {}}"))

	// The Secret alone rolls a group, although neither the template nor the group is in the input.
	w.Expect(w.plan(1, secret("hunter2")).Disruptions).To(HaveLen(1))
	for _, c := range []struct {
		reason, manifests string
		code              int
	}{
		{"edits and a creation", secret("hunter2") + inline("inline", `userData: "#!/bin/sh hunter2"`) +
			inline("new", `userData: "#!/bin/sh hunter2"`), 1},
		{"the API server quotes a patch with an unknown field", inline("inline", `userData: "hunter2", imageId: x`), 2},
		{"it quotes a value of the wrong type", inline("inline", `userData: {hunter2: x}`) + inline("new", `userData: [hunter2]`), 2},
		{"it may quote an object that breaks a rule", inline("new", `userData: hunter2, userDataSecretRef: {name: a, key: b}`), 2},
	} {
		for _, format := range []string{"text", "json"} {
			r := w.exits(c.code, c.manifests, "plan", "-f", "-", "-o", format)
			w.Expect(r.Stdout+r.Stderr).NotTo(ContainSubstring("hunter"), c.reason)
		}
	}
}

func TestPlanOfADeletion(t *testing.T) {
	w := newWorld(t, harness.Options{})
	nodes, workers := template("nodes", image("a")), w.group("workers", follows("nodes"), "forProvider: {desiredCapacity: 2}")
	guarded := w.group("guarded", "forProvider: {desiredCapacity: 1, deletionProtection: prevent-all-deletion}")
	kept := w.group("kept", "managementPolicies: [Observe, Create, Update]")
	w.apply(nodes + workers + guarded + kept)

	w.Expect(w.text(3, nodes+workers, "--delete", "--fail-on-disruption")).
		To(containAll("terminates 2 instances", "DeleteAutoScalingGroup", "DeleteLaunchTemplate", "2 to delete"))
	w.Expect(w.text(1, nodes+guarded, "--delete", "--fail-on-disruption")).
		To(containAll("used by AutoScalingGroup", "deletion protection is prevent-all-deletion", "2 held back"))
	w.Expect(w.text(0, kept+w.group("unknown"), "--delete")).To(containAll("kept stays in AWS", "nothing to delete"))
	w.Expect(w.Group("workers").DeletionTimestamp).To(BeNil())
}

func TestPlanKnowsTheAccountAndTheClusterID(t *testing.T) {
	// All providers here publish their flag in one ConfigMap, so this test runs alone.
	w := &world{World: harness.New(t, cluster.Get(t), harness.Options{ClusterID: "blue"}), t: t}
	w.MakeGroup("theirs", 0)
	adopter := withExternalName(w.group("adopter"), "theirs")
	w.Eventually(w.text).WithArguments(1, adopter).Should(containAll(w.Namespace+"/adopter@blue", "1 to adopt"))
	w.RestartAs("")
	w.Eventually(w.text).WithArguments(1, adopter).Should(ContainSubstring(w.Owner("adopter")))
	for _, tag := range []string{w.Namespace + "/adopter@blue", w.Namespace + "/adopter"} {
		w.Tag("theirs", plan.OwnerTag, tag)
		w.Expect(w.text(2, adopter)).To(ContainSubstring("belongs to " + tag))
	}
	w.apply(w.group("workers"))
	w.text(0, w.group("workers"))

	w.Sim.RegisterKey(callerKey, "999999999999")
	for _, r := range w.plan(2, w.group("workers")+w.group("new")).Resources {
		w.Expect(r.Error).To(containAll(awssim.DefaultAccount, "999999999999"))
		w.Expect(r.Writes).To(BeEmpty())
	}
	w.Expect(w.exits(2, "", "status", "workers").Stderr).To(ContainSubstring("999999999999"))
}

func TestPlanNeedsOnlyRightsInItsNamespace(t *testing.T) {
	w := newWorld(t, harness.Options{Stopped: true})
	user, err := w.Kube.ServiceAccount(w.Ctx, w.Namespace, "ci")
	w.Expect(err).NotTo(HaveOccurred())
	w.env = []string{"KUBECONFIG=" + user.Kubeconfig}
	manifests := template("nodes", image("a")) + w.group("workers", follows("nodes"))
	w.Expect(w.exits(2, manifests, "plan", "-f", "-").Stderr).To(containAll("forbidden", "Role"))

	w.Apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: ci},
  rules: [{apiGroups: [autoscaling.aws.m.crossplane.io], resources: [autoscalinggroups, launchtemplates], verbs: [get, list, create, ` +
		`patch]}]}`)
	w.Apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: ci},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: ci}, subjects: [{kind: ServiceAccount, name: ci}]}`)
	w.Eventually(func() string { return w.run(manifests, "plan", "-f", "-").Stdout }).Should(containAll("2 to create", "all namespaces"))
	w.Expect(w.text(2, w.group("workers", "forProvider: {vpcZoneIdentifier: null, vpcZoneIdentifierRefs: [{name: a}]}"))).
		To(ContainSubstring("without the right to list subnets"))
}

func TestReadsAreBatched(t *testing.T) {
	w := newWorld(t, harness.Options{Stopped: true})
	const groups = 120
	names := []string{"import", "--max-aws-rate=1000", "--provider-config=ProviderConfig/default"}
	for i := range groups {
		names = append(names, fmt.Sprint("group-", i))
		w.MakeGroup(fmt.Sprint("group-", i), 0)
	}
	w.Sim.ResetCalls()
	manifests := w.exits(0, "", names...).Stdout
	w.Expect(w.Calls("DescribeLifecycleHooks")).To(HaveLen(groups))
	w.Expect(len(w.Calls())).To(BeNumerically("<=", groups+10))

	w.Sim.ResetCalls()
	w.Expect(w.plan(1, manifests).Summary).To(Equal(report.Summary{Adopt: groups + 1}))
	w.Expect(len(w.Calls())).To(BeNumerically("<=", 6))
}

func TestPlanShowsWhatIsHeldAsUndrained(t *testing.T) {
	w := newWorld(t, harness.Options{})
	const nodes = "forProvider: {scalingMode: External, clusterAutoscaler: {clusterName: prod}, instanceRefresh: {}}, initProvider: " +
		"{desiredCapacity: 3}"
	w.apply(w.group("workers", nodes))
	for _, edit := range []string{"forProvider: {maxSize: 1}", `forProvider: {launchTemplate: {version: "2"}}`} {
		w.Expect(w.text(1, w.group("workers", nodes, edit), "--fail-on-disruption")).To(containAll("allowUndrained", "1 held back"))
		w.text(3, w.group("workers", nodes, edit, "forProvider: {allowUndrained: true}"), "--fail-on-disruption")
	}
}
