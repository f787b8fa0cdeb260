package template

import (
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// SourceUsers is the read of the groups that use a template in AWS.
const SourceUsers = "users"

// Delete plans a template's deletion. Users words the groups that still use it.
// AWS would delete it all the same, and cluster-autoscaler stops refreshing every
// group when one has lost its template.
func Delete(in Input, users []string) Result {
	p := newPlanner(in)
	p.Result.Record = in.Record
	if len(users) > 0 {
		p.Blockers = []error{errors.New("the template is used by " + v1beta1.BoundedList(users, ", ", 5))}
		return p.Result
	}
	s := plan.NewStep("delete the launch template", Writer.DeleteLaunchTemplate,
		&ec2.DeleteLaunchTemplateInput{LaunchTemplateId: p.Template.LaunchTemplateId})
	s.Deletes, s.Harm, s.Changes, s.Source = true, plan.DeletesData, plan.Deleting(p.Name), SourceUsers
	p.add(s)
	return p.Result
}
