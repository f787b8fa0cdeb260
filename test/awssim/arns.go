package awssim

import (
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
)

// partition is the part of AWS that a region lies in. No ARN reaches across partitions.
func (s scope) partition() string {
	switch {
	case strings.HasPrefix(s.name, "cn-"):
		return "aws-cn"
	case strings.HasPrefix(s.name, "us-gov-"):
		return "aws-us-gov"
	}
	return "aws"
}

func (s scope) regionalARN(service, resource string) *string {
	return new(arn.ARN{Partition: s.partition(), Service: service, Region: s.name, AccountID: s.account, Resource: resource}.String())
}

func globalARN(partition, service, account, resource string) string {
	return arn.ARN{Partition: partition, Service: service, AccountID: account, Resource: resource}.String()
}

// newARN makes the ARN of a group, or with a suffix that of its child.
func (r *Region) newARN(kind, groupName, suffix string) *string {
	return r.regionalARN("autoscaling", fmt.Sprintf("%s:%s:autoScalingGroupName/%s%s", kind, r.sim.uuid(), groupName, suffix))
}

// inOtherPartition is false for what is no ARN, such as the name of a load balancer.
func (s scope) inOtherPartition(nameOrARN string) bool {
	parsed, err := arn.Parse(nameOrARN)
	return err == nil && parsed.Partition != s.partition()
}

func (s scope) checkPartition(namesOrARNs ...string) *apiError {
	for _, name := range namesOrARNs {
		if s.inOtherPartition(name) {
			return invalid("The ARN '%s' is not valid in the partition %s.", name, s.partition())
		}
	}
	return nil
}

func isLambda(nameOrARN string) bool {
	parsed, err := arn.Parse(nameOrARN)
	return err == nil && parsed.Service == "lambda"
}
