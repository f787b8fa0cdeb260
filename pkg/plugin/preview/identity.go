package preview

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/forecast"
)

// configOf names a resource's provider config.
func configOf(mg engine.Resource) key {
	ref := plan.OrZero(mg.GetProviderConfigReference())
	if ref.Kind == v1beta1.ProviderConfigKind {
		return key{ref.Kind, client.ObjectKey{Namespace: mg.GetNamespace(), Name: ref.Name}}
	}
	return key{ref.Kind, client.ObjectKey{Name: ref.Name}}
}

// AccountOf returns the AWS account that a resource is known to be in, or "".
func AccountOf(mg engine.Resource) string {
	if id := mg.GetResourceStatus().AccountID; id != "" {
		return id
	}
	var observed arn.ARN
	if g, ok := mg.(*v1beta1.AutoScalingGroup); ok {
		observed, _ = arn.Parse(g.Status.AtProvider.ARN) // A group that was never seen has none.
	}
	record, _ := plan.ParseRecord(mg.GetAnnotations()[plan.RecordAnnotation]) // An unreadable one tells nothing.
	return cmp.Or(observed.AccountID, record.Account)
}

// checkAccount refuses to plan from another account than the provider's, where every
// resource would seem to be missing. A new resource is in that of its config's other users.
func (p *preview) checkAccount(it *item) error {
	region := p.regions[it.Region]
	if region == nil {
		return nil
	}
	accounts, subject := map[string]bool{}, "it is"
	if known := cmp.Or(it.resource.GetAnnotations()[v1beta1.AnnotationMoveToAccount], AccountOf(it.resource)); known != "" {
		accounts[known] = true
	} else {
		subject = "the other resources of its provider config are"
		for _, other := range p.stored {
			if configOf(other) == configOf(it.resource) {
				accounts[AccountOf(other)] = true
			}
		}
		delete(accounts, "")
	}
	if len(accounts) == 0 || accounts[region.AccountID] {
		return nil
	}
	return fmt.Errorf(
		"%s in AWS account %s, but your credentials are for account %s, so nothing is planned; choose others with --profile or AWS_PROFILE",
		subject, strings.Join(slices.Sorted(maps.Keys(accounts)), " or "), region.AccountID)
}

// readClusterID reads the ID from the provider's ConfigMap, unless a flag gives it.
func (p *preview) readClusterID(ctx context.Context) error {
	if p.ClusterID != "" {
		return nil
	}
	var published corev1.ConfigMap
	err := p.Kube.Get(ctx, client.ObjectKey{Namespace: engine.ClusterNamespace, Name: engine.ClusterConfigMap}, &published)
	if p.ClusterID = engine.ClusterIDIn(&published); kerrors.IsForbidden(err) &&
		p.clusterID(&v1beta1.AutoScalingGroup{}) == unknownCluster {
		p.warnings = append(p.warnings,
			fmt.Sprintf("you may not get the ConfigMap %s/%s, so the plan takes every owner tag for another cluster's; give --cluster-id",
				engine.ClusterNamespace, engine.ClusterConfigMap))
	}
	return resource.IgnoreAny(err, kerrors.IsNotFound, kerrors.IsForbidden)
}

var unknownCluster = forecast.Unknown("ID of this cluster")

// clusterID returns the ID that was read or given. Without one, it is taken from the owner
// tag of the resource, else of another in its namespace, else of any.
func (p *preview) clusterID(mg engine.Resource) string {
	if id := cmp.Or(p.ClusterID, clusterIDOf(mg)); id != "" {
		return id
	}
	var near, far string
	for _, other := range p.stored {
		if far = max(far, clusterIDOf(other)); other.GetNamespace() == mg.GetNamespace() {
			near = max(near, clusterIDOf(other))
		}
	}
	return cmp.Or(near, far, unknownCluster)
}

// clusterIDOf reads the owner tag in the status of a resource that owns its AWS resource.
func clusterIDOf(mg engine.Resource) string {
	var tag string
	switch mg := mg.(type) {
	case *v1beta1.AutoScalingGroup:
		tag = plan.OrZero(group.OwnerOf(mg.Status.AtProvider.Tags))
	case *v1beta1.LaunchTemplate:
		tag = mg.Status.AtProvider.Tags[plan.OwnerTag]
	}
	owner, id, _ := strings.Cut(tag, "@")
	if mg.GetResourceStatus().AccountID == "" || owner != mg.GetNamespace()+"/"+mg.GetName() || strings.Contains(id, "#") {
		return ""
	}
	return id
}
