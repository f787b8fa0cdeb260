package integration

import (
	"strings"
	"sync"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/targets"
)

var installTargets sync.Once

// referenceWorld has upjet's namespaced kinds, and moves only when a watch says so.
func referenceWorld(t *testing.T, wrap ...func(*rest.Config) *rest.Config) *harness.World {
	t.Helper()
	options := eventsOnly
	options.Wrap = append(wrap, nil)[0]
	w := world(t, options)
	installTargets.Do(func() {
		w.Expect(envtest.InstallCRDs(w.Kube.Config, envtest.CRDInstallOptions{
			CRDs: targets.CRDs(targets.Namespaced()...), MaxTime: harness.Patience,
		})).Error().NotTo(HaveOccurred())
	})
	return w
}

func putTarget(w *harness.World, r targets.Resource) targets.Resource {
	r.Namespace = w.Namespace
	w.Eventually(r.Apply).WithArguments(w.Ctx, w.Kube.Client).Should(Succeed())
	return r
}

func putSubnet(w *harness.World, name, id, tier string) targets.Resource {
	return putTarget(w, targets.Resource{Kind: targets.Subnet, Name: name, Value: id, Labels: map[string]string{"tier": tier}})
}

func followsTemplate(name string) string {
	return "forProvider: {launchTemplate: {launchTemplateName: null, version: null, launchTemplateIDRef: {name: " + name + "}}}"
}

func subnetsByTier(tier string) string {
	return "forProvider: {vpcZoneIdentifier: null, vpcZoneIdentifierSelector: {matchLabels: {tier: " + tier + "}}}"
}

func followedVersion(w *harness.World, name string) func() string {
	return func() string { return *w.Live(name).LaunchTemplate.Version }
}

func liveSubnets(w *harness.World) func() []string {
	return func() []string { return strings.Split(*w.Live("g").VPCZoneIdentifier, ",") }
}

// unresolved waits for the whole of group g's Synced message. NS stands for its namespace.
func unresolved(w *harness.World, failures ...string) {
	message := "cannot resolve references: " + strings.ReplaceAll(strings.Join(failures, "; "), "NS", w.Namespace)
	w.Eventually(func() string { return w.Group("g").GetCondition(xpv2.TypeSynced).Message }).Should(Equal(message))
	w.Expect(w.Group("g")).To(harness.HaveCondition(xpv2.TypeSynced, false))
}

func TestReferencesOfTheSameNameAreToldApart(t *testing.T) {
	w := referenceWorld(t)
	const (
		template = "spec.forProvider.launchTemplate.launchTemplateID: "
		subnet   = "spec.forProvider.vpcZoneIdentifier: referenced field was empty (referenced resource may not yet be ready): " +
			"vpcZoneIdentifierRefs[1]: Subnet NS/example"
	)
	putSubnet(w, "fine", "subnet-0a", "")
	putSubnet(w, "example", "", "")
	w.ApplyGroup("g", followsTemplate("example"),
		"forProvider: {vpcZoneIdentifier: null, vpcZoneIdentifierRefs: [{name: fine}, {name: example}]}")
	unresolved(w, template+"cannot get referenced resource: launchTemplateIDRef: LaunchTemplate NS/example not found", subnet)

	l := launchTemplate{w, "example"}
	l.apply(templateData("userDataSecretRef: {name: missing, key: k}"))
	unresolved(w, template+
		"referenced field was empty (referenced resource may not yet be ready): launchTemplateIDRef: LaunchTemplate NS/example", subnet)
	w.Expect(w.Writes()).To(BeEmpty())

	l.settle(1)
	unresolved(w, subnet)
	putSubnet(w, "example", "subnet-0b", "")
	w.Settle("g")
	w.Expect(liveSubnets(w)()).To(ConsistOf("subnet-0a", "subnet-0b"))
	w.Expect(w.Live("g").LaunchTemplate).To(And(HaveField("LaunchTemplateId", new(l.id())), HaveField("Version", new("1"))))
	w.Expect(w.Group("g")).To(And(
		HaveField("Generation", int64(1)),
		HaveField("Status.References",
			ConsistOf(HaveField("Value", l.id()), HaveField("Value", "subnet-0a"), HaveField("Value", "subnet-0b")))))
}

func TestReferenceFollowsTemplateVersions(t *testing.T) {
	w := referenceWorld(t)
	l := launchTemplate{w, "nodes"}
	l.settle(1)
	w.SettleGroup("follows", followsTemplate("nodes"))
	w.SettleGroup("fixed", followsTemplate("nodes"), `forProvider: {launchTemplate: {version: "1"}}`)
	pinned := "forProvider: {launchTemplate: {launchTemplateIDRef: {policy: {resolve: IfNotPresent}}}}"
	w.SettleGroup("pinned", followsTemplate("nodes"), pinned)

	w.Restart()
	l.settle(2, templateData("keyName: k"))
	w.Eventually(followedVersion(w, "follows")).Should(Equal("2"))
	w.SettleGroup("pinned", followsTemplate("nodes"), pinned, "forProvider: {maxSize: 3}")
	w.Expect([]string{followedVersion(w, "fixed")(), followedVersion(w, "pinned")()}).To(HaveEach("1"))
}

func TestReferenceSelectorIsFollowed(t *testing.T) {
	w := referenceWorld(t)
	w.ApplyGroup("g", subnetsByTier("private"))
	unresolved(w, "spec.forProvider.vpcZoneIdentifier: no resources matched selector: vpcZoneIdentifierSelector: "+
		"Subnet in namespace NS with Kubernetes labels tier=private (AWS tags are not searched)")
	putSubnet(w, "a", "subnet-0a", "private")
	w.Settle("g")

	// A late match holds back the subnets until it is ready, and nothing else.
	w.Sim.ResetCalls()
	putSubnet(w, "b", "", "private")
	waiting := "spec.forProvider.vpcZoneIdentifier: referenced field was empty (referenced resource may not yet be ready): " +
		"vpcZoneIdentifierSelector: Subnet NS/b"
	unresolved(w, waiting)
	w.ApplyGroup("g", subnetsByTier("private"), "forProvider: {maxSize: 3}")
	w.Eventually(w.Sizes("g")).Should(Equal([3]int32{0, 0, 3}))
	unresolved(w, waiting)
	w.Expect(w.Sent(update)).To(Equal([]params{{"MinSize": "0", "MaxSize": "3"}}))
	putSubnet(w, "b", "subnet-0b", "private")
	w.Eventually(liveSubnets(w)).Should(ConsistOf("subnet-0a", "subnet-0b"))

	putSubnet(w, "c", "subnet-0c", "public")
	w.ApplyGroup("g", subnetsByTier("public"))
	w.Eventually(liveSubnets(w)).Should(ConsistOf("subnet-0c"))
}

func TestReferenceTargetIsMadeAgain(t *testing.T) {
	w := referenceWorld(t)
	putSubnet(w, "a", "subnet-0a", "")
	b := putSubnet(w, "b", "subnet-0b", "")
	w.SettleGroup("g", "forProvider: {vpcZoneIdentifier: null, vpcZoneIdentifierRefs: [{name: a}, {name: b}]}")

	gone := "spec.forProvider.vpcZoneIdentifier: cannot get referenced resource: vpcZoneIdentifierRefs[1]: Subnet NS/b not found"
	w.Expect(b.Delete(w.Ctx, w.Kube.Client)).To(Succeed())
	unresolved(w, gone)
	w.Expect(liveSubnets(w)()).To(ConsistOf("subnet-0a", "subnet-0b"))
	putSubnet(w, "b", "subnet-1b", "")
	w.Eventually(liveSubnets(w)).Should(ConsistOf("subnet-0a", "subnet-1b"))

	w.Expect(b.Delete(w.Ctx, w.Kube.Client)).To(Succeed())
	unresolved(w, gone)
	w.Eventually(w.Delete(w.Group("g"))).Should(BeTrue(), "a broken reference does not block deletion")
	w.Expect(w.Describe("g")).To(BeEmpty())
}

func TestReferenceToAForbiddenKind(t *testing.T) {
	const user = "provider-without-references"
	w := referenceWorld(t, func(cfg *rest.Config) *rest.Config {
		cfg = rest.CopyConfig(cfg)
		cfg.Impersonate.UserName = user
		return cfg
	})
	grant := func(groups ...string) {
		role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{GenerateName: user}, Rules: []rbacv1.PolicyRule{
			{APIGroups: groups, Resources: []string{"*"}, Verbs: []string{"*"}},
		}}
		w.Expect(w.Kube.Client.Create(w.Ctx, role)).To(Succeed())
		binding := &rbacv1.ClusterRoleBinding{
			ObjectMeta: metav1.ObjectMeta{Name: role.Name}, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name},
			Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: user}},
		}
		w.Expect(w.Kube.Client.Create(w.Ctx, binding)).To(Succeed())
		t.Cleanup(func() { _ = w.Kube.Client.Delete(w.Ctx, binding) })
	}
	grant("", v1beta1.Group)

	putSubnet(w, "a", "subnet-0a", "private")
	w.ApplyGroup("g", subnetsByTier("private"))
	unresolved(w,
		"spec.forProvider.vpcZoneIdentifier: cannot list resources that match selector: vpcZoneIdentifierSelector: "+
			"Subnet in namespace NS: "+
			"RBAC forbids the provider to list and watch subnets.ec2.aws.m.upbound.io: "+
			"apply the ClusterRole and binding in cluster/rbac/references.yaml")

	// upjet's LaunchTemplate is installed and forbidden too.
	launchTemplate{w, "nodes"}.settle(1)
	w.SettleGroup("other", followsTemplate("nodes"))

	grant(targets.Subnet.Group)
	w.Settle("g")
}

func TestReferenceInAnOverrideHasItsIndex(t *testing.T) {
	w := referenceWorld(t)
	w.ApplyGroup("g", `forProvider: {launchTemplate: null, mixedInstancesPolicy: {launchTemplate: {
		launchTemplateSpecification: {launchTemplateIDRef: {name: main}},
		overrides: [{instanceType: m5.large}, {instanceType: m6i.large}, {instanceType: m6g.large, launchTemplateSpecification: `+
		`{launchTemplateIDRef: {name: arm}}}]}}}`)
	const at = "spec.forProvider.mixedInstancesPolicy.launchTemplate."
	unresolved(w,
		at+"launchTemplateSpecification.launchTemplateID: cannot get referenced resource: launchTemplateIDRef: "+
			"LaunchTemplate NS/main not found",
		at+"overrides[2].launchTemplateSpecification.launchTemplateID: cannot get referenced resource: launchTemplateIDRef: "+
			"LaunchTemplate NS/arm not found")

	launchTemplate{w, "main"}.apply()
	arm := w.MakeTemplate("arm")
	putTarget(w, targets.Resource{Kind: targets.LaunchTemplate, Name: "arm", Value: arm, Version: 3})
	w.Settle("g")
	w.Expect(w.Live("g").MixedInstancesPolicy.LaunchTemplate.Overrides[2].LaunchTemplateSpecification).
		To(And(HaveField("LaunchTemplateId", &arm), HaveField("Version", new("3"))))
}

func TestReferencesInInitProviderStopMattering(t *testing.T) {
	w := referenceWorld(t)
	const (
		group    = "forProvider: {vpcZoneIdentifier: null}, initProvider: {vpcZoneIdentifierRefs: [{name: a}]}"
		template = "initProvider: {launchTemplateData: {securityGroupIDRefs: [{name: a}], userDataSecretRef: {name: boot, key: k}}}"
	)
	l := launchTemplate{w, "nodes"}
	w.ApplyGroup("g", group)
	l.apply(template)
	unresolved(w, "spec.initProvider.vpcZoneIdentifier: cannot get referenced resource: vpcZoneIdentifierRefs[0]: Subnet NS/a not found")
	w.Eventually(l.get).Should(harness.HaveCondition(xpv2.TypeSynced, false,
		"spec.initProvider.launchTemplateData.securityGroupIDs: cannot get referenced resource: securityGroupIDRefs[0]"))

	subnet, securityGroup := putSubnet(w, "a", "subnet-0a", ""),
		putTarget(w, targets.Resource{Kind: targets.SecurityGroup, Name: "a", Value: "sg-1"})
	w.Apply("{apiVersion: v1, kind: Secret, metadata: {name: boot}, stringData: {k: abc}}")
	w.Settle("g")
	l.reaches(1)

	w.Expect(subnet.Delete(w.Ctx, w.Kube.Client)).To(Succeed())
	w.Expect(securityGroup.Delete(w.Ctx, w.Kube.Client)).To(Succeed())
	w.Apply("{apiVersion: v1, kind: Secret, metadata: {name: boot}, stringData: {k: ''}}")
	w.Restart()
	w.SettleGroup("g", group, "forProvider: {maxSize: 3}")
	l.settle(2, template, templateData("keyName: k"))
	w.Expect(liveSubnets(w)()).To(ConsistOf("subnet-0a"))
	w.Expect(l.latest()).To(And(HaveField("SecurityGroupIds", ConsistOf("sg-1")), HaveField("UserData", new("YWJj"))))
}

func TestReferencesOfEveryField(t *testing.T) {
	w := referenceWorld(t)
	const role = "arn:aws:iam::123456789012:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling_nodes"
	for kind, value := range map[targets.Kind]string{
		targets.Subnet: "subnet-0a", targets.SecurityGroup: "sg-1", targets.PlacementGroup: "spread",
		targets.InstanceProfile: "arn:profile", targets.ServiceLinkedRole: role,
	} {
		putTarget(w, targets.Resource{Kind: kind, Name: "x", Value: value})
	}

	l := launchTemplate{w, "nodes"}
	spec := templateData("iamInstanceProfile: {arnRef: {name: x}}, placement: {groupNameSelector: {}}, networkInterfaces: [{deviceIndex: " +
		"0, groupSelector: {}, subnetIDRef: {name: x}}]")
	l.settle(1, spec)
	w.Expect(l.latest()).To(And(
		HaveField("IamInstanceProfile.Arn", new("arn:profile")), HaveField("Placement.GroupName", new("spread")),
		HaveField("NetworkInterfaces", ConsistOf(And(HaveField("Groups", ConsistOf("sg-1")), HaveField("SubnetId", new("subnet-0a")))))))
	putTarget(w, targets.Resource{Kind: targets.SecurityGroup, Name: "y", Value: "sg-2"})
	l.reaches(2)
	w.Expect(l.latest().NetworkInterfaces[0].Groups).To(ConsistOf("sg-1", "sg-2"))

	w.SettleGroup("g", "forProvider: {placementGroupRef: {name: x}, serviceLinkedRoleARNSelector: {}}")
	w.Expect(w.Live("g")).To(And(HaveField("PlacementGroup", new("spread")), HaveField("ServiceLinkedRoleARN", new(role))))
}
