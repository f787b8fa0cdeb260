package launchtemplate

import (
	"context"
	"fmt"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

const (
	forProvider  = "spec.forProvider.launchTemplateData."
	initProvider = "spec.initProvider.launchTemplateData."
)

// resolve writes into spec all that comes from other resources. What
// initProvider refers to matters only when creating.
func resolve(ctx context.Context, p *pass, spec *v1beta1.LaunchTemplateSpec, creating bool) error {
	declared, initial := spec.ForProvider.LaunchTemplateData, spec.InitProvider.LaunchTemplateData
	if !creating {
		initial = nil
	}
	if err := p.Resolve(ctx, append(fields(forProvider, declared), fields(initProvider, initial)...)); err != nil {
		return err
	}
	if hasUserData(declared) {
		return readUserData(ctx, p, forProvider, declared)
	}
	return readUserData(ctx, p, initProvider, initial)
}

// fields is the table of a template's references. It writes into d when resolved.
func fields(at string, d *v1beta1.LaunchTemplateData) []reference.Field {
	if d == nil {
		return nil
	}
	all := []reference.Field{reference.Many(at+"securityGroupIDs", reference.SecurityGroup, &d.SecurityGroupIDs, d.SecurityGroupIDRefs, d.SecurityGroupIDSelector)}
	if i := d.IAMInstanceProfile; i != nil {
		all = append(all, reference.One(at+"iamInstanceProfile.arn", reference.InstanceProfile, &i.ARN, i.ARNRef, i.ARNSelector))
	}
	if p := d.Placement; p != nil {
		all = append(all, reference.One(at+"placement.groupName", reference.PlacementGroup, &p.GroupName, p.GroupNameRef, p.GroupNameSelector))
	}
	for i := range d.NetworkInterfaces {
		n, path := &d.NetworkInterfaces[i], fmt.Sprintf("%snetworkInterfaces[%d].", at, i)
		all = append(all,
			reference.Many(path+"groups", reference.SecurityGroup, &n.Groups, n.GroupRefs, n.GroupSelector),
			reference.One(path+"subnetID", reference.Subnet, &n.SubnetID, n.SubnetIDRef, n.SubnetIDSelector))
	}
	return all
}
