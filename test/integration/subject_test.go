package integration

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// awsName is what a subject is called in AWS.
const awsName = "nodes"

// A subject is one resource of either kind, so that a test of ownership covers both.
type subject struct {
	*harness.World

	name     string
	template bool
}

// forBothKinds runs a test on a group and on a launch template, which are not applied yet.
func forBothKinds(t *testing.T, test func(subject), options ...harness.Options) {
	t.Helper()
	t.Parallel()
	t.Run("group", func(t *testing.T) { test(subject{World: world(t, options...), name: awsName}) })
	t.Run("template", func(t *testing.T) { test(subject{World: world(t, options...), name: awsName, template: true}) })
}

func (s subject) apply(specs ...string) {
	if s.template {
		launchTemplate{s.World, s.name}.apply(specs...)
	} else {
		s.ApplyGroup(s.name, specs...)
	}
}

func (s subject) get() engine.Resource {
	if s.template {
		return launchTemplate{s.World, s.name}.get()
	}
	return s.Group(s.name)
}

func (s subject) settle(specs ...string) {
	s.apply(specs...)
	s.settles()
}

func (s subject) settles() {
	s.Eventually(s.get).Should(And(
		harness.HaveCondition(xpv2.TypeSynced, true), harness.HaveCondition(xpv2.TypeReady, true), HaveField("Status.Drift", BeEmpty())))
}

func (s subject) refuses(fragments ...string) {
	s.Eventually(s.get).Should(harness.HaveCondition(xpv2.TypeSynced, false, fragments...))
}

// existsIn asks the simulator itself, so that no injected fault reaches it.
func (s subject) existsIn(r *awssim.Region) bool {
	_, group := r.Group(awsName)
	_, template := r.Template(awsName)
	return group || template
}

func (s subject) exists() bool { return s.existsIn(s.Cloud) }

func (s subject) tags() params {
	if !s.template {
		return s.Tags(awsName)
	}
	t, _ := s.Cloud.Template(awsName)
	tags := params{}
	for _, tag := range t.Tags {
		tags[*tag.Key] = *tag.Value
	}
	return tags
}

// setTag tags the AWS resource as another party.
func (s subject) setTag(key, value string) {
	if !s.template {
		s.Tag(awsName, key, value)
		return
	}
	t, _ := s.Cloud.Template(awsName)
	s.Expect(s.EC2.CreateTags(s.Ctx, &ec2.CreateTagsInput{
		Resources: []string{*t.LaunchTemplateId}, Tags: []ec2types.Tag{{Key: &key, Value: &value}},
	})).Error().NotTo(HaveOccurred())
}

func (s subject) operation(ofGroup, ofTemplate string) string {
	if s.template {
		return ofTemplate
	}
	return ofGroup
}

// describes matches the provider's sweep of the subject's kind.
func (s subject) describes(c awssim.Call) bool {
	return byProvider(c) && c.Operation == s.operation("DescribeAutoScalingGroups", describeTemplates)
}

func (s subject) createOperation() string { return s.operation(create, "CreateLaunchTemplate") }

func (s subject) tagOperation() string { return s.operation("CreateOrUpdateTags", "CreateTags") }

func (s subject) patch(patch string) {
	s.Expect(s.Kube.Client.Patch(s.Ctx, s.get(), client.RawPatch(types.MergePatchType, []byte(patch)))).To(Succeed())
}

func (s subject) loseStatus() {
	o := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: s.name}}
	gvk, err := s.Kube.Client.GroupVersionKindFor(s.get())
	s.Expect(err).NotTo(HaveOccurred())
	o.SetGroupVersionKind(gvk)
	s.Expect(s.Kube.Client.Status().Patch(s.Ctx, o, client.RawPatch(types.MergePatchType, []byte(`{"status":null}`)))).To(Succeed())
}

func byProvider(c awssim.Call) bool { return c.AccessKeyID != harness.OutsiderKey }

func tagged(key string) string { return "forProvider: {tags: [{key: " + key + ", value: ours}]}" }
