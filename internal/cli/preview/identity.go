package preview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan/group"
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
	return fmt.Errorf("%s in AWS account %s, but your credentials are for account %s, so nothing is planned; choose others with --profile or AWS_PROFILE",
		subject, strings.Join(slices.Sorted(maps.Keys(accounts)), " or "), region.AccountID)
}

// clusterID returns the provider's --cluster-id. Without the flag, it is read from the owner
// tag of the resource, else of another in its namespace, else of any.
func (p *preview) clusterID(mg engine.Resource) string {
	if id, shown := clusterIDOf(mg); p.ClusterID != "" || shown {
		return cmp.Or(p.ClusterID, id)
	}
	var near, far []string
	for _, other := range p.stored {
		if id, shown := clusterIDOf(other); shown && other.GetNamespace() == mg.GetNamespace() {
			near = append(near, id)
		} else if shown {
			far = append(far, id)
		}
	}
	if len(near) == 0 {
		near = far
	}
	return slices.Max(append(near, ""))
}

// clusterIDOf reads the owner tag in the status of a resource that owns its AWS resource.
func clusterIDOf(mg engine.Resource) (id string, shown bool) {
	var tag string
	switch mg := mg.(type) {
	case *v1beta1.AutoScalingGroup:
		tag = plan.OrZero(group.OwnerOf(&mg.Status.AtProvider))
	case *v1beta1.LaunchTemplate:
		tag = mg.Status.AtProvider.Tags[plan.OwnerTag]
	}
	owner, id, _ := strings.Cut(tag, "@")
	return id, mg.GetResourceStatus().AccountID != "" && owner == mg.GetNamespace()+"/"+mg.GetName()
}
