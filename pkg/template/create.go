package template

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

var nameCharacters = regexp.MustCompile(`^[a-zA-Z0-9().\-/_]+$`)

var anID = regexp.MustCompile(`^lt-([0-9a-f]{8}|[0-9a-f]{17})$`)

// CheckName returns an error for a name that AWS would refuse.
func CheckName(name string) error {
	if anID.MatchString(name) {
		// Other providers use the ID. Taken for a name, it would make a second template.
		return fmt.Errorf("%q is a launch template's ID: set the annotation crossplane.io/external-name to its name", name)
	}
	if len(name) >= 3 && len(name) <= 128 && nameCharacters.MatchString(name) {
		return nil
	}
	return fmt.Errorf("%q cannot be a launch template's name, which has 3 to 128 letters, digits or ().-/_: "+
		"set the annotation crossplane.io/external-name to one that can", name)
}

// Create plans for a template that does not exist.
func Create(in Input) (Result, error) {
	in.Record = plan.Record{Name: in.Record.Name, Named: in.Record.Named}
	p := newPlanner(in)

	// The first version is forProvider laid over initProvider, just as a later one
	// is forProvider laid over its predecessor.
	declared, first := request(p.Spec.ForProvider.LaunchTemplateData), request(p.Spec.InitProvider.LaunchTemplateData)
	(&merger{ledger: p.ledger}).merge(declared, &data{}, first)
	dropConflicts(declared, first)
	switch {
	case reflect.ValueOf(*first).IsZero():
		return Result{}, errors.New(plan.Path(dataField) + ": AWS needs at least one setting")
	case groupsBesideInterfaces(first):
		return Result{},
			errors.New("spec.initProvider." + dataField + ": with forProvider it gives both securityGroupIDs and networkInterfaces, " +
				"and AWS then takes security groups only from each interface")
	}

	tags := slices.Clone(p.Spec.ForProvider.Tags)
	for _, t := range tags {
		p.ledger.Next.Add(plan.Key{List: tagsField, Name: t.Key})
	}
	for _, t := range p.Spec.InitProvider.Tags {
		if !p.ledger.Next.Has(plan.Key{List: tagsField, Name: t.Key}) {
			tags = append(tags, t)
		}
	}
	if tags = append(tags, v1beta1.TemplateTag{Key: plan.OwnerTag, Value: p.Owner}); len(tags) > maxTags {
		return Result{}, fmt.Errorf(
			"spec.initProvider.tags: with those of forProvider and the owner tag there are %d tags, and AWS allows %d", len(tags), maxTags)
	}

	// The unique name already makes this call idempotent. With a client token of our
	// own, creating a deleted template again would only replay the first reply.
	s := plan.NewStep("create the launch template", Writer.CreateLaunchTemplate, &ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: &p.Name,
		LaunchTemplateData: first,
		VersionDescription: new(description(1, declared)),
		TagSpecifications:  []types.TagSpecification{{ResourceType: types.ResourceTypeLaunchTemplate, Tags: sdkTags(tags)}},
	})
	s.Changes = plan.Creating(p.Name)
	p.add(s)
	p.Result.Record = p.ledger.Next
	return p.Result, nil
}
