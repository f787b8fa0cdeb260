package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

const (
	outsiderKey = "AKIAOUTSIDER00000000"
	maxSize     = 200
)

var regions = []string{
	"eu-west-1", "eu-west-2", "eu-west-3", "eu-central-1", "eu-north-1",
	"us-east-1", "us-east-2", "us-west-2", "ap-south-1", "ap-northeast-1",
}

// A fleet is so many groups, spread evenly over regions, each of so many instances.
type fleet struct{ groups, regions, instances int }

// polls returns how many polls to measure. A small fleet gets three times the usual,
// because one garbage collection costs it as much as a sweep.
func (f fleet) polls(usual int) int {
	if f.groups < 100 {
		return 3 * usual
	}
	return usual
}

// takesMinutes says whether creating the fleet takes too long to repeat.
func (f fleet) takesMinutes() bool { return f.groups > 1000 }

func groupName(i int) string { return fmt.Sprintf("group-%04d", i) }

// configure makes the default provider config, and a launch template in each region.
func (b *rig) configure(ctx context.Context) error {
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "aws"},
		StringData: map[string]string{
			"credentials": "[default]\naws_access_key_id = AKIAPROVIDER00000000\naws_secret_access_key = simulated\n",
		},
	}
	if err := b.kube.Client.Create(ctx, secret); err != nil {
		return fmt.Errorf("cannot create the credentials: %w", err)
	}
	err := b.create(ctx, &v1beta1.ClusterProviderConfig{}, fmt.Sprintf(`
metadata: {name: default}
spec:
  credentials: {source: Secret, secretRef: {namespace: %s, name: aws, key: credentials}}
  endpoint: {url: %q}`, namespace, b.endpoint.URL))
	if err != nil {
		return err
	}
	return each(ctx, len(regions), func(ctx context.Context, i int) error {
		_, err := ec2.NewFromConfig(awssim.ClientConfig(b.outsider.URL, regions[i], outsiderKey)).CreateLaunchTemplate(ctx,
			&ec2.CreateLaunchTemplateInput{
				LaunchTemplateName: new("nodes"),
				LaunchTemplateData: &ec2types.RequestLaunchTemplateData{
					ImageId: new("ami-0000000a"), InstanceType: ec2types.InstanceTypeM5Large,
				},
			})
		if err != nil {
			return fmt.Errorf("cannot create a launch template: %w", err)
		}
		return nil
	})
}

func (b *rig) create(ctx context.Context, o client.Object, manifest string) error {
	if err := yaml.UnmarshalStrict([]byte(manifest), o); err != nil {
		return fmt.Errorf("cannot parse a manifest: %w", err)
	}
	if err := b.kube.Client.Create(ctx, o); err != nil {
		return fmt.Errorf("cannot create %s: %w", o.GetName(), err)
	}
	return nil
}

// launch applies a fleet, and returns the time from the first apply until all of it is Ready.
func (b *rig) launch(ctx context.Context, f fleet) (time.Duration, error) {
	log.Printf("Applying %d groups", f.groups)
	if _, err := b.groups(ctx); err != nil { // So that the watch is running.
		return 0, err
	}
	start := time.Now()
	err := each(ctx, f.groups, func(ctx context.Context, i int) error {
		return b.create(ctx, &v1beta1.AutoScalingGroup{}, fmt.Sprintf(`
metadata: {namespace: %s, name: %s}
spec:
  forProvider:
    region: %s
    minSize: 0
    maxSize: %d
    desiredCapacity: %d
    launchTemplate: {launchTemplateName: nodes, version: "1"}
    vpcZoneIdentifier: [subnet-0a, subnet-0b]
    tags: [{key: team, value: a, propagateAtLaunch: true}]`, namespace, groupName(i), regions[i%f.regions], maxSize, f.instances))
	})
	if err != nil {
		return 0, err
	}
	log.Printf("Applied in %.1f s", time.Since(start).Seconds())
	err = b.awaitReady(ctx, f.groups)
	return time.Since(start), err
}

func (b *rig) awaitReady(ctx context.Context, n int) error {
	return b.until(ctx, "all groups are Ready", func(ctx context.Context) (bool, error) {
		groups, err := b.groups(ctx)
		for i := range groups {
			if g := &groups[i]; g.GetCondition(xpv2.TypeReady).Status != corev1.ConditionTrue ||
				g.GetCondition(xpv2.TypeSynced).Status != corev1.ConditionTrue {
				return false, nil
			}
		}
		return len(groups) == n, err
	})
}

func (b *rig) groups(ctx context.Context) ([]v1beta1.AutoScalingGroup, error) {
	var list v1beta1.AutoScalingGroupList
	if err := b.cache.List(ctx, &list); err != nil {
		return nil, fmt.Errorf("cannot list groups: %w", err)
	}
	return list.Items, nil
}

// largestStatus returns the size of the largest status, as JSON.
func (b *rig) largestStatus(ctx context.Context) (int, error) {
	groups, err := b.groups(ctx)
	largest := 0
	for i := range groups {
		data, err := json.Marshal(groups[i].Status)
		if err != nil {
			return 0, fmt.Errorf("cannot encode a status: %w", err)
		}
		largest = max(largest, len(data))
	}
	return largest, err
}
