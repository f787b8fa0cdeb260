package plugin

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// adopt applies an import, and checks that the provider writes only so many owner tags.
func (w *world) adopt(manifests string, tags int) {
	w.t.Helper()
	w.Expect(w.plan(1, manifests).Summary).To(Equal(report.Summary{Adopt: tags}))
	w.Sim.ResetCalls()
	w.apply(manifests)
	w.Waits()
	writes := slices.DeleteFunc(w.Calls(), func(c awssim.Call) bool { return !c.Write })
	for _, c := range writes {
		w.Expect(c.Params.Get("Tags.member.1.Key")+c.Params.Get("Tag.1.Key")).To(Equal(plan.OwnerTag), "%s %s", c.Operation,
			c.Params.Encode())
		w.Expect(c.Params.Has("Tags.member.2.Key") || c.Params.Has("Tag.2.Key")).To(BeFalse())
	}
	w.Expect(writes).To(HaveLen(tags))
	w.plan(0, manifests)
}

func (w *world) importGroups(args ...string) result {
	w.t.Helper()
	return w.exits(0, "", append([]string{"import", "--provider-config", "ProviderConfig/default"}, args...)...)
}

func TestImportPrintsWhatAPersonWouldCommit(t *testing.T) {
	w := newWorld(t, harness.Options{})
	w.Expect(w.EC2.CreateLaunchTemplate(w.Ctx,
		&ec2.CreateLaunchTemplateInput{LaunchTemplateName: new("nodes"), LaunchTemplateData: &ec2types.RequestLaunchTemplateData{
			ImageId: new("ami-0000000a"), InstanceType: "m5.large", KernelId: new("aki-0000000a"),
			UserData: new(base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\nexport API_TOKEN=hunter2hunter2\n"))),
		}})).Error().NotTo(HaveOccurred())
	for _, name := range []string{"workers", "Web_(a)", "web_(A)"} {
		w.MakeGroup(name, 1)
		w.Change(name, autoscaling.UpdateAutoScalingGroupInput{
			LaunchTemplate: &types.LaunchTemplateSpecification{LaunchTemplateName: new("nodes"), Version: new("1")},
		})
		w.Tag(name, "team", "a")
	}
	w.MakeGroup("behind", 0)
	w.Tag("behind", "team", "a")
	w.MakeGroup("other-team", 0)
	w.Tag("other-team", "team", "b")
	w.Tag("workers", "k8s.io/cluster-autoscaler/enabled", "true")
	w.Tag("workers", "k8s.io/cluster-autoscaler/prod", "owned")
	w.Tag("workers", "k8s.io/cluster-autoscaler/node-template/label/spot", "no")
	w.Expect(w.Cloud.SeedTags("Web_(a)", map[string]string{"aws:cloudformation:stack-name": "web", "eks:nodegroup-name": "blue"})).
		To(Succeed())

	r := w.importGroups("--tag", "team=a")
	w.Expect(r.Stdout).To(HaveSuffix(`---
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: AutoScalingGroup
metadata:
  name: workers
  namespace: ` + w.Namespace + `
  annotations:
    crossplane.io/external-name: workers
spec:
  providerConfigRef:
    kind: ProviderConfig
    name: default
  forProvider:
    region: eu-west-1
    scalingMode: External
    minSize: 0
    maxSize: 10
    launchTemplate:
      launchTemplateIDRef:
        name: nodes
    vpcZoneIdentifier:
    - subnet-0a
    - subnet-0b
    tags:
    - key: team
      value: a
    clusterAutoscaler:
      clusterName: prod
      labels:
        spot: "no"
      suspendAZRebalance: false
`))
	w.Expect(strings.Count(r.Stdout, "kind: LaunchTemplate")).To(Equal(2))
	w.Expect(r.Stdout + r.Stderr).NotTo(Or(ContainSubstring("hunter2"), ContainSubstring("other-team")))
	w.Expect(r.Stderr).To(containAll("set by cluster-autoscaler", "CloudFormation stack web", "EKS managed node group blue", "KernelId",
		"may hold a secret", "behind: it stays on version 1"))
	w.adopt(r.Stdout, 6)

	// A later import neither prints the managed template again, nor renames a managed group.
	later := w.importGroups("other-team")
	w.Expect(later.Stdout).To(And(Not(ContainSubstring("kind: LaunchTemplate")), ContainSubstring("launchTemplateID: lt-")))
	w.Expect(w.importGroups("--tag", "team=a").Stdout).To(Equal(r.Stdout))
}

// Real groups that are years old have settings that the simulator, like AWS today, refuses to create.
func TestImportOfOldGroupsIsAdmittedAndShowsNoDrift(t *testing.T) {
	w := newWorld(t, harness.Options{})
	const zoned = "<VPCZoneIdentifier></VPCZoneIdentifier><AvailabilityZones><member>eu-west-1a</member></AvailabilityZones>"
	const configured = zoned + "<LaunchConfigurationName>old</LaunchConfigurationName>"
	const gone = "<LaunchTemplateId>lt-0123456789abcdef0</LaunchTemplateId><LaunchTemplateName>" + harness.Template +
		"</LaunchTemplateName>"
	groups := map[string]string{
		"Zones.Only 2017": configured,
		"short-lived":     configured + "<MaxInstanceLifetime>3600</MaxInstanceLifetime><PlacementGroup></PlacementGroup>",
		"suspended": configured + "<SuspendedProcesses><member><ProcessName>RemoveFromLoadBalancerLowPriority</ProcessName></member>" +
			"<member><ProcessName>Launch</ProcessName></member></SuspendedProcesses>",
		"ecs": configured +
			"<Tags><member><Key>AmazonECSManaged</Key><Value></Value><PropagateAtLaunch>true</PropagateAtLaunch></member></Tags>",
		"remade": zoned + "<LaunchTemplate>" + gone + "</LaunchTemplate>",
		"pools": zoned + "<MixedInstancesPolicy><LaunchTemplate><LaunchTemplateSpecification>" + gone +
			"<Version>$Default</Version></LaunchTemplateSpecification>" +
			"<Overrides><member><InstanceRequirements><VCpuCount><Min>0</Min></VCpuCount><MemoryMiB><Min>0</Min></MemoryMiB>" +
			"</InstanceRequirements></member></Overrides></LaunchTemplate>" +
			"<InstancesDistribution><SpotAllocationStrategy>capacity-optimized</SpotAllocationStrategy>" +
			"<SpotInstancePools>4</SpotInstancePools></InstancesDistribution></MixedInstancesPolicy>",
	}
	var members strings.Builder
	for name, fields := range groups {
		fmt.Fprintf(&members,
			"<member><AutoScalingGroupName>%s</AutoScalingGroupName>"+
				"<AutoScalingGroupARN>arn:aws:autoscaling:eu-west-1:%s:autoScalingGroup:1:autoScalingGroupName/%[1]s</AutoScalingGroupARN>"+
				"<MinSize>0</MinSize><MaxSize>2</MaxSize><DesiredCapacity>0</DesiredCapacity>"+
				"<HealthCheckType>EC2</HealthCheckType>%[3]s</member>", name, awssim.DefaultAccount, fields)
	}
	w.describeAs(members.String())

	r := w.importGroups(append(slices.Collect(maps.Keys(groups)), "--observe")...)
	w.Expect(r.Stderr).To(containAll("RemoveFromLoadBalancerLowPriority is left out", "maxInstanceLifetime is left out",
		"ECS capacity provider", "remade: its launch template base", "is gone"))
	w.Expect(w.text(0, r.Stdout)).To(Equal("No changes in AWS for 6 resources.\n"))
	w.apply(r.Stdout)
	w.Expect(w.Writes()).To(BeEmpty())
}

// describeAs makes AWS list these groups, whatever is asked for.
func (w *world) describeAs(members string) {
	w.Sim.Inject(awssim.Fault{Match: awssim.Operation("DescribeAutoScalingGroups"),
		Reply: &awssim.RawReply{Status: http.StatusOK, ContentType: "text/xml", Body: "<DescribeAutoScalingGroupsResponse>" +
			"<DescribeAutoScalingGroupsResult><AutoScalingGroups>" + members +
			"</AutoScalingGroups></DescribeAutoScalingGroupsResult></DescribeAutoScalingGroupsResponse>"}})
}

func TestImportOfAMixedInstancesPolicyIsYAML(t *testing.T) {
	w := newWorld(t, harness.Options{})
	policies := map[string]types.MixedInstancesPolicy{
		"bare": {LaunchTemplate: &types.LaunchTemplate{}},
		"spot": {
			LaunchTemplate: &types.LaunchTemplate{Overrides: []types.LaunchTemplateOverrides{
				{InstanceType: new("m5.large"), WeightedCapacity: new("1")}, {InstanceType: new("m5.xlarge"), WeightedCapacity: new("2")},
			}},
			InstancesDistribution: &types.InstancesDistribution{
				OnDemandPercentageAboveBaseCapacity: new(int32(0)), SpotAllocationStrategy: new("capacity-optimized"),
				SpotMaxPrice: new("0.10"),
			},
		},
		"attributes": {LaunchTemplate: &types.LaunchTemplate{Overrides: []types.LaunchTemplateOverrides{{
			InstanceRequirements: &types.InstanceRequirements{
				VCpuCount: &types.VCpuCountRequest{Min: new(int32(2))}, MemoryMiB: &types.MemoryMiBRequest{Min: new(int32(4096))},
				MemoryGiBPerVCpu: &types.MemoryGiBPerVCpuRequest{Min: new(1.5), Max: new(4.0)},
			},
		}}}},
	}
	for name, policy := range policies {
		policy.LaunchTemplate.LaunchTemplateSpecification = &types.LaunchTemplateSpecification{
			LaunchTemplateName: new(harness.Template), Version: new("3"),
		}
		w.MakeGroup(name, 0)
		w.Change(name, autoscaling.UpdateAutoScalingGroupInput{MixedInstancesPolicy: &policy})
		w.Expect(w.importGroups(name).Stdout).To(And(ContainSubstring("\n    mixedInstancesPolicy:\n"), Not(ContainSubstring("JSON"))))
	}
}
