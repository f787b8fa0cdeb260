package integration

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/targets"
)

func TestTemplateLifeCycleOnTheSimulator(t *testing.T) {
	templateLifeCycle(world(t))
}

func TestTemplateLifeCycleOnMoto(t *testing.T) {
	stack.Require(t, stack.MotoProgram)
	t.Parallel()
	moto, err := stack.StartMoto(t.Context())
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = moto.Stop() })
	templateLifeCycle(harness.New(t, cluster.Get(t), harness.Options{Endpoint: moto.URL}))
}

// templateLifeCycle leaves out edits of tags, which moto's describe does not show.
func templateLifeCycle(w *harness.World) {
	l, other := launchTemplate{w, "nodes"}, launchTemplate{w, "other"}
	const disk = "blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 20, encrypted: false}}]"
	other.settle(1)
	l.settle(1, "forProvider: {tags: [{key: team, value: a}]}", templateData("keyName: k, "+disk))
	w.Expect(l.get().Status.AtProvider.Tags).To(Equal(map[string]string{"team": "a", plan.OwnerTag: w.Owner("nodes")}))
	w.Expect(meta.GetExternalName(l.get())).To(Equal("nodes"))

	w.Restart()
	const second = "forProvider: {defaultVersion: $Latest, tags: [{key: team, value: a}]}"
	l.settle(2, second, templateData("imageID: ami-0000000b, "+disk))
	w.Expect(l.latest()).
		To(And(HaveField("ImageId", new("ami-0000000b")), HaveField("KeyName", BeNil()), HaveField("BlockDeviceMappings", HaveLen(1))))
	w.Expect(l.get().Status.AtProvider.DefaultVersion).To(BeEquivalentTo(2))

	l.edit(ec2types.RequestLaunchTemplateData{ImageId: new("ami-0000000c")})
	l.reaches(4)
	w.Expect(l.latest().ImageId).To(Equal(new("ami-0000000b")))
	w.Consistently(l.get).Should(HaveField("Status.AtProvider.LatestVersion", int64(4)))
	other.reaches(1)

	w.Eventually(w.Delete(l.get())).Should(BeTrue())
	w.Expect(w.EC2.DescribeLaunchTemplates(w.Ctx, &ec2.DescribeLaunchTemplatesInput{})).To(HaveField("LaunchTemplates",
		ConsistOf(HaveField("LaunchTemplateName", new(harness.Template)), HaveField("LaunchTemplateName", new("other")))))
}

func TestTemplateMakesOneVersionForEachEdit(t *testing.T) {
	timing := harness.Timing
	timing.Poll = 40 * time.Millisecond
	w := world(t, harness.Options{Timing: timing})
	l := launchTemplate{w, "nodes"}
	l.settle(1)
	l.polls(100)
	w.Restart()
	l.rests()
	w.Expect(l.versions()).To(HaveLen(1))

	l.settle(2, templateData("imageID: ami-0000000b"))
	l.rests()
	w.Expect(l.versions()).To(HaveLen(2))

	l.settle(3)
	l.settle(4, templateData("imageID: ami-0000000b"))
	l.rests()
	w.Expect(l.versions()).To(HaveLen(4))
	w.Expect(l.get().Status.AtProvider.DefaultVersion).To(BeEquivalentTo(1), "the default was never declared")
}

func TestTemplateEditSurvivesFaults(t *testing.T) {
	staleReads := awssim.Fault{Match: awssim.Operation(describeTemplates, describeVersions), BeforeLastWrite: true}
	cases := map[string]struct {
		reason string
		during func(w *harness.World, edit func())
	}{
		"LostReplies": {"AWS made the version, but neither the SDK nor the controller heard so.", func(w *harness.World, edit func()) {
			w.Sim.Inject(awssim.Fault{Match: awssim.Operation(createVersion), Drop: true, AfterApply: true, Times: 3})
			edit()
		}},
		"CrashThenStaleReads": {"After a restart, only the token can tell that the version exists.", func(w *harness.World, edit func()) {
			held, release := w.Sim.HoldReply(awssim.Operation(createVersion))
			edit()
			w.Eventually(held).Should(BeClosed())
			w.Stop()
			release()
			defer w.Sim.Inject(staleReads)()
			w.Start()
			w.Eventually(w.Calls).WithArguments(createVersion).Should(HaveLen(2))
		}},
		"StaleReads": {"Reads go on showing version 1, whose key is no longer in the record.", func(w *harness.World, edit func()) {
			held, release := w.Sim.HoldReply(awssim.Operation(createVersion))
			edit()
			w.Eventually(held).Should(BeClosed())
			defer w.Sim.Inject(staleReads)()
			release()
			launchTemplate{w: w}.polls(5)
		}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			timing := harness.Timing
			timing.Lag = time.Hour
			w := world(t, harness.Options{Timing: timing})
			l := launchTemplate{w, "nodes"}
			l.settle(1, templateData("keyName: k"))
			tc.during(w, func() { l.apply(templateData("imageID: ami-0000000b")) })
			l.reaches(2)
			l.rests()
			w.Expect(l.versions()).To(HaveLen(2), tc.reason)
			w.Expect(l.latest().KeyName).To(BeNil(), tc.reason)
		})
	}
}

// AWS remembers a client token for longer than what it made.
func TestTemplateComesBackAfterOutsideDeletions(t *testing.T) {
	w := world(t)
	l := launchTemplate{w, "nodes"}
	l.settle(1)
	l.settle(2, templateData("keyName: k"))
	w.Expect(w.EC2.DeleteLaunchTemplateVersions(w.Ctx,
		&ec2.DeleteLaunchTemplateVersionsInput{LaunchTemplateName: &l.name, Versions: []string{"2"}})).Error().NotTo(HaveOccurred())
	l.reaches(3)
	w.Expect(l.latest().KeyName).To(Equal(new("k")))

	for range 2 {
		old := l.id()
		w.Expect(w.EC2.DeleteLaunchTemplate(w.Ctx, &ec2.DeleteLaunchTemplateInput{LaunchTemplateName: &l.name})).Error().
			NotTo(HaveOccurred())
		w.Eventually(l.id).ShouldNot(BeElementOf("", old))
		l.reaches(1)
	}
}

func TestTemplateIsShared(t *testing.T) {
	w := world(t)
	l := launchTemplate{w, "nodes"}
	l.settle(1, "forProvider: {tags: [{key: ours, value: a}]}, initProvider: {tags: [{key: first}], launchTemplateData: "+
		"{ebsOptimized: true}}", templateData("keyName: k"))
	w.SettleGroup("g", followsTemplate("nodes"))

	w.Expect(w.EC2.CreateTags(w.Ctx, &ec2.CreateTagsInput{
		Resources: []string{l.id()}, Tags: []ec2types.Tag{{Key: new("theirs"), Value: new("b")}},
	})).Error().NotTo(HaveOccurred())
	l.edit(ec2types.RequestLaunchTemplateData{ImageId: new("ami-0000000c"), KernelId: new("aki-1")})
	l.reaches(3)
	w.Eventually(followedVersion(w, "g")).Should(Equal("3"))
	w.Expect(w.Sent(update)).To(HaveEach(HaveKeyWithValue("LaunchTemplate.Version", "3")),
		"the version that was corrected never reaches the group")

	l.settle(4)
	w.Eventually(followedVersion(w, "g")).Should(Equal("4"))
	w.Expect(l.latest()).
		To(Equal(&ec2types.ResponseLaunchTemplateData{ImageId: new("ami-0000000a"), InstanceType: "m5.large", EbsOptimized: new(true)}))
	w.Expect(l.get().Status.AtProvider.Tags).To(Equal(map[string]string{"first": "", "theirs": "b", plan.OwnerTag: w.Owner("nodes")}))
	l.rests()
}

func TestTemplateOwnership(t *testing.T) {
	w := world(t)
	l := launchTemplate{w, harness.Template}
	l.apply()
	w.Eventually(l.get).Should(harness.HaveCondition(xpv2.TypeSynced, false, "was not created by this resource"))
	w.Eventually(w.Delete(l.get())).Should(BeTrue())

	l.apply("managementPolicies: [Observe]")
	w.Eventually(l.get).Should(HaveField("Status.Drift",
		ConsistOf(v1beta1.Drift{Path: "spec.forProvider.launchTemplateData.imageID", Desired: "ami-0000000a", Observed: "ami-33333333"})))
	w.Expect(l.get().Status.AtProvider.LatestVersion).To(BeEquivalentTo(3))
	w.Expect(w.Writes()).To(BeEmpty())

	w.Annotate(l.get(), meta.AnnotationKeyExternalName, harness.Template)
	l.settle(3, templateData("imageID: ami-33333333"))
	w.Expect(w.Writes()).To(ConsistOf("CreateTags"), "adopting a template that matches makes no version")

	w.Sim.ResetCalls()
	second := launchTemplate{w, "second"}
	second.apply("managementPolicies: [Observe]")
	w.Annotate(second.get(), meta.AnnotationKeyExternalName, harness.Template)
	second.apply()
	w.Eventually(second.get).Should(harness.HaveCondition(xpv2.TypeSynced, false, "belongs to "+w.Namespace+"/"+harness.Template))
	w.Eventually(w.Delete(second.get())).Should(BeTrue())

	short := launchTemplate{w, "ab"}
	short.apply()
	w.Eventually(short.get).Should(harness.HaveCondition(xpv2.TypeSynced, false, `"ab" cannot be a launch template's name`))
	w.Eventually(w.Delete(short.get())).Should(BeTrue())
	w.Expect(w.Writes()).To(BeEmpty())
}

func TestTemplateUserData(t *testing.T) {
	w := world(t, eventsOnly)
	l := launchTemplate{w, "nodes"}
	encode := func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
	secret := func(value string) {
		w.Apply(fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: boot}, data: {script: %q}}", encode(value)))
	}
	fails := func(message string) {
		w.Eventually(l.get).
			Should(harness.HaveCondition(xpv2.TypeSynced, false, "spec.forProvider.launchTemplateData.userDataSecretRef: ", message))
	}
	const first, binary = "token=hunter2", "\x1f\x8b\xff hunter3"

	l.apply(templateData("userDataSecretRef: {name: boot, key: script}"))
	fails("not found")
	secret(first)
	l.reaches(1)
	w.Expect(l.latest().UserData).To(Equal(new(encode(first))))

	secret("")
	fails(`key "script" of Secret ` + w.Namespace + "/boot is missing or empty")
	secret(strings.Repeat("x", 16385))
	fails("has 16385 bytes")
	secret(binary)
	l.reaches(2)
	w.Expect(l.latest().UserData).To(Equal(new(encode(binary))))

	l.apply("managementPolicies: [Observe]", templateData("userDataSecretRef: {name: boot, key: script}"))
	w.Eventually(l.get).Should(harness.HaveCondition(xpv2.TypeSynced, true))
	secret(first)
	w.Eventually(l.get).Should(HaveField("Status.Drift", HaveLen(1)))
	w.Eventually(w.Events).WithArguments("nodes").
		Should(ContainElement(ContainSubstring("Changed spec.forProvider.launchTemplateData.userData")))
	shown, err := yaml.Marshal(l.get())
	w.Expect(err).NotTo(HaveOccurred())
	for _, leak := range []string{"hunter", encode(first), encode(binary)} {
		w.Expect(fmt.Sprint(string(shown), w.Events("nodes"))).NotTo(ContainSubstring(leak))
	}
}

func TestTemplateInUseIsNotDeleted(t *testing.T) {
	mixed := func(main, override string) string {
		return fmt.Sprintf(`forProvider: {launchTemplate: null, mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: %s,
			overrides: [{instanceType: m5.large}, {instanceType: m6g.large, launchTemplateSpecification: %s}]}}}`, main, override)
	}
	const other = `{launchTemplateName: base, version: "1"}`
	cases := map[string]string{
		"Reference": followsTemplate("nodes"),
		"Selector":  "forProvider: {launchTemplate: {launchTemplateName: null, launchTemplateIDSelector: {}}}",
		"Name":      "forProvider: {launchTemplate: {launchTemplateName: nodes}}",
		"MixedID":   mixed("{launchTemplateID: THE-ID}", other),
		"Override":  mixed(other, "{launchTemplateName: nodes}"),
	}
	for name, spec := range cases {
		t.Run(name, func(t *testing.T) {
			w := world(t, eventsOnly)
			l := launchTemplate{w, "nodes"}
			l.settle(1)
			spec = strings.ReplaceAll(spec, "THE-ID", l.id())
			w.SettleGroup("g", spec)

			gone := w.Delete(l.get())
			w.Eventually(l.get).
				Should(harness.HaveCondition(v1beta1.TypeDeletionBlocked, true, "used by AutoScalingGroup "+w.Namespace+"/g"))
			w.SettleGroup("g", spec, "forProvider: {maxSize: 3}")

			// The spec lets go, but AWS has not yet.
			lift := w.Sim.Inject(awssim.Fault{Match: awssim.Operation(update), Code: "AccessDenied"})
			w.ApplyGroup("g")
			w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false))
			w.Consistently(l.versions).ShouldNot(BeEmpty())

			lift()
			w.SettleGroup("g", "forProvider: {maxSize: 4}")
			w.Eventually(gone).Should(BeTrue())
			w.Expect(l.versions()).To(BeEmpty())
		})
	}
}

func TestTemplateWaitsForAGroupInAnotherNamespace(t *testing.T) {
	elsewhere := harness.NewNamespace(NewWithT(t), cluster.Get(t))
	w := world(t, harness.Options{Namespaces: []string{elsewhere}})
	l := launchTemplate{w, "nodes"}
	l.settle(1)
	home := w.Namespace
	w.Namespace = elsewhere
	w.Configure(elsewhere, "default", harness.ProviderKey)
	w.SettleGroup("g", "forProvider: {launchTemplate: {launchTemplateName: null, launchTemplateIDRef: {name: nodes, namespace: "+home+"}}}")
	g := w.Group("g")
	w.Namespace = home

	gone := w.Delete(l.get())
	w.Eventually(l.get).Should(harness.HaveCondition(v1beta1.TypeDeletionBlocked, true))
	w.Expect(l.get().GetCondition(v1beta1.TypeDeletionBlocked).Message).
		To(Equal("the template is used by AutoScalingGroup " + elsewhere + "/g"))
	w.Delete(g)
	w.Eventually(gone).Should(BeTrue())
}
func TestSettledTemplatesCostOneCallAPoll(t *testing.T) {
	const count = 12
	w := world(t)
	for i := range count {
		launchTemplate{w, fmt.Sprint("nodes-", i)}.apply()
	}
	for i := range count {
		launchTemplate{w, fmt.Sprint("nodes-", i)}.reaches(1)
	}
	l := launchTemplate{w, "nodes-0"}
	w.Eventually(func() (int64, error) {
		config := &v1beta1.ProviderConfig{}
		err := w.Kube.Client.Get(w.Ctx, w.Key("default"), config)
		return config.Status.Users, err
	}).Should(BeEquivalentTo(count), "the provider config counts its users a little later")

	w.Stop()
	w.Sim.ResetCalls()
	w.Requests.Reset()
	w.Start()
	w.Eventually(w.Sent).WithArguments(describeTemplates).Should(ContainElement(HaveKey(fmt.Sprint("Filter.1.Value.", count))))
	l.polls(2)
	w.Expect(len(w.Calls(describeVersions))).To(BeNumerically("<", count), "a restart reads versions in batches")

	w.Sim.ResetCalls()
	l.polls(3)
	w.Expect(w.Calls()).
		To(HaveEach(And(HaveField("Operation", describeTemplates), HaveField("Params", HaveKey(fmt.Sprint("Filter.1.Value.", count))))))
	w.Expect(w.KubeWrites()).To(BeEmpty())
}

func TestTemplateValidation(t *testing.T) {
	w := world(t, harness.Options{Stopped: true})
	l := launchTemplate{w, "nodes"}
	for spec, message := range map[string]string{
		"forProvider: {launchTemplateData: null}": "launchTemplateData is required",
		"forProvider: {defaultVersion: latest}":   "a version number or $Latest",
		"forProvider: {tags: [{key: " + plan.OwnerTag +
			"}]}": "the owner tag is set by the provider",
		"initProvider: {tags: [{key: 'aws:x'}]}": "reserved by AWS",
		templateData("instanceRequirements: {vcpuCount: {min: 1}, memoryMiB: {min: 1}}"): "only one of instanceType and " +
			"instanceRequirements",
		templateData("userData: a, userDataSecretRef: {name: s, key: k}"): "only one of userData and " +
			"userDataSecretRef",
		templateData("securityGroupIDs: [a], securityGroupIDSelector: {}"): "only one of securityGroupIDs,",
		templateData("securityGroupIDs: [a], networkInterfaces: [{deviceIndex: 0}]"): "move securityGroupIDs to the " +
			"interface's groups",
		templateData("networkInterfaces: [{deviceIndex: 0}, {deviceIndex: 0, networkCardIndex: 0}]"): "the same deviceIndex",
		templateData("iamInstanceProfile: {}"):                                                       "exactly one of arn,",
		templateData("blockDeviceMappings: [{deviceName: a, ebs: {}, virtualName: b}]"):              "only one of ebs,",
		templateData("blockDeviceMappings: [{deviceName: a, ebs: {encrypted: false, kmsKeyID: k}}]"): "kmsKeyID cannot be combined",
		templateData(
			"tagSpecifications: [{resourceType: launch-template, tags: [{key: a}]}]"): "the template's own tags go in tags",
		templateData(
			"instanceMarketOptions: {marketType: capacity-block, spotOptions: {}}"): "spotOptions needs marketType: spot",
		templateData("placement: {groupName: a, groupID: b}"): "only one of groupName,",
		templateData(
			"capacityReservationSpecification: {capacityReservationTarget: {}}"): "exactly one of capacityReservationID",
		templateData("networkInterfaces: [{deviceIndex: 0, subnetID: a, subnetIDRef: {name: subnet}}]"): "only one of subnetID,",
	} {
		w.Expect(l.try(spec)).To(MatchError(ContainSubstring(message)), spec)
	}
	l.apply()
	w.Expect(l.try("forProvider: {region: us-east-1}")).To(MatchError(ContainSubstring("region cannot be changed")))
}

func TestTemplateExamples(t *testing.T) {
	w := referenceWorld(t)
	putTarget(w, targets.Resource{Kind: targets.InstanceProfile, Name: "nodes", Value: "arn:aws:iam::123456789012:instance-profile/nodes"})
	putTarget(w, targets.Resource{Kind: targets.SecurityGroup, Name: "nodes", Value: "sg-1", Labels: map[string]string{"role": "node"}})
	files, err := filepath.Glob(filepath.Join(stack.Root(), "examples", "launchtemplate", "*.yaml"))
	w.Expect(err).NotTo(HaveOccurred())
	local := strings.NewReplacer("namespace: default", "namespace: "+w.Namespace, "\nspec:\n",
		"\nspec:\n  providerConfigRef: {kind: ProviderConfig, name: default}\n")
	for _, file := range files {
		text, err := os.ReadFile(file)
		w.Expect(err).NotTo(HaveOccurred())
		for doc := range strings.SplitSeq(local.Replace(string(text)), "\n---\n") {
			w.Apply(doc)
		}
	}
	w.Expect(files).To(HaveLen(3))
	for _, name := range []string{"minimal", "nodes", "referring"} {
		launchTemplate{w, name}.reaches(1)
	}
}
