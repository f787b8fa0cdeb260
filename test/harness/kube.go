package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/onsi/gomega"
	"github.com/onsi/gomega/gcustom"
	gomegatypes "github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// TryApply applies one YAML document on the server, as kubectl apply --server-side
// does. Without a namespace it goes to the world's.
func (w *World) TryApply(manifest string) error {
	data, err := yaml.YAMLToJSON([]byte(strings.ReplaceAll(manifest, "\t", "    ")))
	if err != nil {
		return err
	}
	o := &metav1.PartialObjectMetadata{}
	if err := yaml.Unmarshal(data, o); err != nil {
		return err
	}
	if o.Namespace == "" {
		o.Namespace = w.Namespace
	}
	return w.Kube.Client.Patch(w.Ctx, o, client.RawPatch(types.ApplyPatchType, data), client.FieldOwner("test"), client.ForceOwnership)
}

// Apply is TryApply for a manifest that must be accepted.
func (w *World) Apply(manifest string) {
	w.t.Helper()
	w.Expect(w.TryApply(manifest)).To(gomega.Succeed())
}

// GroupManifest returns a small valid group with each YAML fragment merged into
// its spec, in order. A null removes a field.
func GroupManifest(name string, specs ...string) (string, error) {
	doc, err := yaml.YAMLToJSON(fmt.Appendf(nil, `
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: AutoScalingGroup
metadata: {name: %s}
spec:
  providerConfigRef: {kind: ProviderConfig, name: default}
  forProvider:
    region: %s
    minSize: 0
    maxSize: 10
    launchTemplate: {launchTemplateName: %s, version: "1"}
    vpcZoneIdentifier: [subnet-0a, subnet-0b]`, name, Region, Template))
	for _, spec := range specs {
		if err != nil {
			break
		}
		var patch []byte
		if patch, err = yaml.YAMLToJSONStrict([]byte("{spec: {" + strings.ReplaceAll(spec, "\t", " ") + "}}")); err == nil {
			doc, err = jsonpatch.MergePatch(doc, patch)
		}
	}
	return string(doc), err
}

// TryGroup applies GroupManifest. A field that an earlier apply had is removed.
func (w *World) TryGroup(name string, specs ...string) error {
	w.t.Helper()
	manifest, err := GroupManifest(name, specs...)
	w.Expect(err).NotTo(gomega.HaveOccurred())
	return w.TryApply(manifest)
}

// ApplyGroup is TryGroup for a group that must be accepted.
func (w *World) ApplyGroup(name string, specs ...string) {
	w.t.Helper()
	w.Expect(w.TryGroup(name, specs...)).To(gomega.Succeed())
}

// SettleGroup applies a group, and waits until AWS matches it.
func (w *World) SettleGroup(name string, specs ...string) {
	w.t.Helper()
	w.ApplyGroup(name, specs...)
	w.Settle(name)
}

// Settle waits until a group exists, is synced at its generation, and has no drift.
func (w *World) Settle(name string) {
	w.t.Helper()
	w.Eventually(func(g gomega.Gomega) {
		asg := w.Group(name)
		g.Expect(asg).To(HaveCondition(xpv2.TypeSynced, true))
		g.Expect(asg.Status.AtProvider.ARN).NotTo(gomega.BeEmpty())
		g.Expect(asg.Status.Drift).To(gomega.BeEmpty())
	}).Should(gomega.Succeed())
}

// Group returns a group, which must exist in Kubernetes.
func (w *World) Group(name string) *v1beta1.AutoScalingGroup {
	w.t.Helper()
	g := &v1beta1.AutoScalingGroup{}
	w.Expect(w.Kube.Client.Get(w.Ctx, w.Key(name), g)).To(gomega.Succeed())
	return g
}

// Watch returns Group as a function to poll.
func (w *World) Watch(name string) func() *v1beta1.AutoScalingGroup {
	return func() *v1beta1.AutoScalingGroup { return w.Group(name) }
}

// Key returns the key of an object in the world's namespace.
func (w *World) Key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: w.Namespace, Name: name}
}

// Annotate sets an annotation on an object, or removes it if the value is empty.
func (w *World) Annotate(o client.Object, key, value string) {
	w.t.Helper()
	quoted := "null"
	if value != "" {
		quoted = fmt.Sprintf("%q", value)
	}
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%s}}}`, key, quoted)
	w.Expect(w.Kube.Client.Patch(w.Ctx, o, client.RawPatch(types.MergePatchType, patch))).To(gomega.Succeed())
}

// Delete deletes an object, and returns a function that says whether it is gone.
func (w *World) Delete(o client.Object) (gone func() bool) {
	w.t.Helper()
	w.Expect(w.Kube.Client.Delete(w.Ctx, o)).To(gomega.Succeed())
	return func() bool { return kerrors.IsNotFound(w.Kube.Client.Get(w.Ctx, client.ObjectKeyFromObject(o), o)) }
}

// Events returns "Reason: message" for each time that an event happened to the named object.
func (w *World) Events(name string) []string {
	w.t.Helper()
	var list corev1.EventList
	w.Expect(w.Kube.Client.List(w.Ctx, &list, client.InNamespace(w.Namespace), client.MatchingFields{"involvedObject.name": name})).
		To(gomega.Succeed())
	var out []string
	for _, e := range list.Items {
		out = append(out, slices.Repeat([]string{e.Reason + ": " + e.Message}, int(max(e.Count, 1)))...)
	}
	return out
}

// KubeWrites returns the provider's writes to the API server since Requests was reset.
func (w *World) KubeWrites() []string {
	return slices.DeleteFunc(w.Requests.All(), func(r string) bool {
		// Every test's provider sees the cluster-wide config that another test names after its own namespace.
		others := strings.Contains(r, "/clusterproviderconfigs/test-") && !strings.Contains(r, w.Namespace)
		return others || strings.HasPrefix(r, "GET ")
	})
}

// HaveCondition matches a managed resource whose condition is for its current
// generation, has the status, and has each fragment in "Reason: message".
func HaveCondition(t xpv2.ConditionType, status bool, fragments ...string) gomegatypes.GomegaMatcher {
	want := map[bool]corev1.ConditionStatus{true: corev1.ConditionTrue, false: corev1.ConditionFalse}[status]
	return gomega.WithTransform(func(mg resource.Managed) string {
		c := mg.GetCondition(t)
		if c.ObservedGeneration != mg.GetGeneration() {
			return fmt.Sprintf("%s is not set for this generation; Synced says %q", t, mg.GetCondition(xpv2.TypeSynced).Message)
		}
		return fmt.Sprintf("%s=%s %s: %s", t, c.Status, c.Reason, c.Message)
	}, gcustom.MakeMatcher(func(got string) (bool, error) {
		return strings.HasPrefix(got, fmt.Sprintf("%s=%s ", t, want)) &&
			!slices.ContainsFunc(fragments, func(f string) bool { return !strings.Contains(got, f) }), nil
	}).WithMessage(fmt.Sprintf("be %s with %q", want, fragments)))
}

// Owner returns the owner tag's value for a resource of the world, once its provider has found the cluster's ID.
func (w *World) Owner(name string) string {
	w.t.Helper()
	if w.Options.ClusterID != "" {
		return w.Namespace + "/" + name + "@" + w.Options.ClusterID
	}
	id := &corev1.ConfigMap{}
	w.Eventually(w.Kube.Client.Get).WithArguments(w.Ctx,
		client.ObjectKey{Namespace: "kube-system", Name: "provider-aws-autoscaling-cluster-id"}, id).Should(gomega.Succeed())
	return w.Namespace + "/" + name + "@" + string(id.UID)
}
