package template

import (
	"fmt"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

// dataReferences lists the references in the data at a YAML path. They write into it when they are resolved.
func dataReferences(at string, b *v1beta1.LaunchTemplateData) []reference.Field {
	if b == nil {
		return nil
	}
	all := []reference.Field{reference.Many(at+"securityGroupIDs", reference.SecurityGroup, &b.SecurityGroupIDs, b.SecurityGroupIDRefs,
		b.SecurityGroupIDSelector)}
	if i := b.IAMInstanceProfile; i != nil {
		all = append(all,
			reference.One(at+"iamInstanceProfile.arn", reference.InstanceProfile, &i.ARN, i.ARNRef, i.ARNSelector),
			reference.One(at+"iamInstanceProfile.name", reference.InstanceProfileName, &i.Name, i.NameRef, i.NameSelector))
	}
	for i, device := range b.BlockDeviceMappings {
		if e := device.EBS; e != nil {
			all = append(all, reference.One(fmt.Sprintf("%sblockDeviceMappings[%d].ebs.kmsKeyID", at, i), reference.KMSKey, &e.KMSKeyID,
				e.KMSKeyIDRef, e.KMSKeyIDSelector))
		}
	}
	if p := b.Placement; p != nil {
		all = append(all,
			reference.One(at+"placement.groupName", reference.PlacementGroup, &p.GroupName, p.GroupNameRef, p.GroupNameSelector))
	}
	for i := range b.NetworkInterfaces {
		n, path := &b.NetworkInterfaces[i], fmt.Sprintf("%snetworkInterfaces[%d].", at, i)
		all = append(all,
			reference.Many(path+"groups", reference.SecurityGroup, &n.Groups, n.GroupRefs, n.GroupSelector),
			reference.One(path+"subnetID", reference.Subnet, &n.SubnetID, n.SubnetIDRef, n.SubnetIDSelector))
	}
	return all
}

// References returns the fields of a copy of a template whose references the provider keeps resolving.
func References(t *v1beta1.LaunchTemplate) []reference.Field {
	return dataReferences(declaredDataPath, t.Spec.ForProvider.LaunchTemplateData.DeepCopy())
}
