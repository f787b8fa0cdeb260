package template

import (
	"fmt"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/facet"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

type facetInfo = facet.Facet[Input, facet.TemplateBlock]

// A templateFacet is a facet and its planner.
type templateFacet struct {
	facetInfo

	plan func(*planner)
}

// Facets describes the template's facets to the provider's engine.
func Facets() []facet.Facet[Input, facet.TemplateBlock] {
	all := make([]facetInfo, len(facets))
	for i, f := range facets {
		all[i] = f.facetInfo
	}
	return all
}

// facets is the one place where a facet is registered. Steps run in this order.
var facets = []templateFacet{{
	plan: (*planner).ownerTag,
	facetInfo: facetInfo{
		Name: "owner",
		Actions: []string{"ec2:DescribeLaunchTemplates", "ec2:CreateLaunchTemplate", "ec2:DeleteLaunchTemplate", "ec2:CreateTags",
			"autoscaling:DescribeAutoScalingGroups", "autoscaling:DescribeInstanceRefreshes"},
	},
}, {
	plan: (*planner).tags,
	facetInfo: facetInfo{
		Name:    tagsField,
		Actions: []string{"ec2:CreateTags", "ec2:DeleteTags"},
	},
}, {
	plan: (*planner).version,
	facetInfo: facetInfo{
		Name:       dataField,
		References: dataReferences,
		Actions:    []string{"ec2:DescribeLaunchTemplateVersions", "ec2:CreateLaunchTemplateVersion"},
	},
}, {
	plan: (*planner).defaultVersion,
	facetInfo: facetInfo{
		Name:    "defaultVersion",
		Actions: []string{"ec2:ModifyLaunchTemplate"},
	},
}}

func dataReferences(b facet.TemplateBlock) []reference.Field {
	all := []reference.Field{reference.Many(b.Path+"securityGroupIDs", reference.SecurityGroup, &b.SecurityGroupIDs, b.SecurityGroupIDRefs, b.SecurityGroupIDSelector)}
	if i := b.IAMInstanceProfile; i != nil {
		all = append(all,
			reference.One(b.Path+"iamInstanceProfile.arn", reference.InstanceProfile, &i.ARN, i.ARNRef, i.ARNSelector),
			reference.One(b.Path+"iamInstanceProfile.name", reference.InstanceProfileName, &i.Name, i.NameRef, i.NameSelector))
	}
	for i, device := range b.BlockDeviceMappings {
		if e := device.EBS; e != nil {
			all = append(all, reference.One(fmt.Sprintf("%sblockDeviceMappings[%d].ebs.kmsKeyID", b.Path, i), reference.KMSKey, &e.KMSKeyID, e.KMSKeyIDRef, e.KMSKeyIDSelector))
		}
	}
	if p := b.Placement; p != nil {
		all = append(all, reference.One(b.Path+"placement.groupName", reference.PlacementGroup, &p.GroupName, p.GroupNameRef, p.GroupNameSelector))
	}
	for i := range b.NetworkInterfaces {
		n, path := &b.NetworkInterfaces[i], fmt.Sprintf("%snetworkInterfaces[%d].", b.Path, i)
		all = append(all,
			reference.Many(path+"groups", reference.SecurityGroup, &n.Groups, n.GroupRefs, n.GroupSelector),
			reference.One(path+"subnetID", reference.Subnet, &n.SubnetID, n.SubnetIDRef, n.SubnetIDSelector))
	}
	return all
}
