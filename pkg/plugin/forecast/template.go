package forecast

import (
	"context"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

type versionKey struct{ id, number string }

func (r *Region) writeTemplate(input any) any {
	switch in := input.(type) {
	case *ec2.CreateLaunchTemplateInput:
		t := &template.Described{LaunchTemplate: types.LaunchTemplate{
			LaunchTemplateId: new(Unknown("ID of launch template " + *in.LaunchTemplateName)), LaunchTemplateName: in.LaunchTemplateName,
			DefaultVersionNumber: new(int64(1)),
		}}
		for _, s := range in.TagSpecifications {
			t.Tags = append(t.Tags, s.Tags...)
		}
		r.addVersion(t, in.LaunchTemplateData, in.VersionDescription)
		r.templates.set(*in.LaunchTemplateName, t)
		return &ec2.CreateLaunchTemplateOutput{LaunchTemplate: &t.LaunchTemplate}
	case *ec2.CreateLaunchTemplateVersionInput:
		out := &ec2.CreateLaunchTemplateVersionOutput{}
		r.editTemplate(*in.LaunchTemplateId, func(t *template.Described) {
			r.addVersion(t, in.LaunchTemplateData, in.VersionDescription)
			out.LaunchTemplateVersion = t.Latest
		})
		return out
	case *ec2.ModifyLaunchTemplateInput:
		r.editTemplate(*in.LaunchTemplateId, func(t *template.Described) {
			number, _ := strconv.ParseInt(plan.OrZero(in.DefaultVersion), 10, 64) // The planner sends only numbers.
			t.DefaultVersionNumber = &number
		})
		return &ec2.ModifyLaunchTemplateOutput{}
	case *ec2.DeleteLaunchTemplateInput:
		if t := r.findTemplate(in.LaunchTemplateId, nil); t != nil {
			r.templates.set(*t.LaunchTemplateName, nil)
		}
		return &ec2.DeleteLaunchTemplateOutput{}
	case *ec2.CreateTagsInput:
		r.editTemplate(in.Resources[0], func(t *template.Described) { t.Tags = replaced(t.Tags, sameKey(in.Tags), in.Tags...) })
		return &ec2.CreateTagsOutput{}
	case *ec2.DeleteTagsInput:
		r.editTemplate(in.Resources[0], func(t *template.Described) { t.Tags = replaced(t.Tags, sameKey(in.Tags)) })
		return &ec2.DeleteTagsOutput{}
	}
	return nil
}

func sameKey(tags []types.Tag) func(types.Tag) bool {
	return func(t types.Tag) bool {
		return slices.ContainsFunc(tags, func(sent types.Tag) bool { return *sent.Key == plan.OrZero(t.Key) })
	}
}

func (r *Region) addVersion(t *template.Described, data *types.RequestLaunchTemplateData, description *string) {
	if old := t.Latest; old != nil {
		r.oldVersions.Store(versionKey{*t.LaunchTemplateId, strconv.FormatInt(plan.OrZero(old.VersionNumber), 10)}, old)
	}
	t.LatestVersionNumber = new(plan.OrZero(t.LatestVersionNumber) + 1)
	t.Latest = &types.LaunchTemplateVersion{
		LaunchTemplateId: t.LaunchTemplateId, LaunchTemplateName: t.LaunchTemplateName, VersionNumber: t.LatestVersionNumber,
		VersionDescription: description, LaunchTemplateData: sdk.To[*types.ResponseLaunchTemplateData](data),
	}
	r.newVersions.Store(versionKey{*t.LaunchTemplateId, strconv.FormatInt(*t.LatestVersionNumber, 10)}, t.Latest)
}

// IsNewVersion says whether a template version exists only in the forecast. AWS skips the
// numbers of deleted versions, so its number is not certain.
func (r *Region) IsNewVersion(id, number string) bool {
	_, ok := r.newVersions.Load(versionKey{id, number})
	return ok
}

// templateUsers leaves out the groups that no longer use a template here.
func (r *Region) templateUsers(inAWS *clients.Cache[[]string]) clients.Fetch[[]string] {
	return func(ctx context.Context, ids []string) (map[string]*[]string, error) {
		users, err := clients.ReadOnce(ctx, inAWS, ids, nil)
		for id, names := range users {
			*names = slices.DeleteFunc(*names, func(name string) bool {
				unread, _ := r.groups.unread([]string{name})
				uses := func(t *v1beta1.LaunchTemplateSpecification) bool { return plan.OrZero(t.LaunchTemplateID) == id }
				return len(unread) == 0 && (r.Group(name) == nil || !slices.ContainsFunc(Templates(r.Group(name)), uses))
			})
		}
		return users, err
	}
}

func (r *Region) editTemplate(id string, change func(*template.Described)) {
	if t := r.findTemplate(&id, nil); t != nil {
		r.templates.edit(t.LaunchTemplateName, change)
	}
}

func (r *Region) findTemplate(id, name *string) *template.Described {
	if id == nil {
		return r.templates.get(plan.OrZero(name))
	}
	return r.templates.find(func(t *template.Described) bool { return plan.OrZero(t.LaunchTemplateId) == *id })
}

// specification returns both the ID and the name of a template, if it was read.
func (r *Region) specification(s *v1beta1.LaunchTemplateSpecification) *v1beta1.LaunchTemplateSpecification {
	t := plan.OrZero(r.findTemplate(s.LaunchTemplateID, s.LaunchTemplateName))
	return &v1beta1.LaunchTemplateSpecification{LaunchTemplateID: t.LaunchTemplateId, LaunchTemplateName: t.LaunchTemplateName}
}

// knownVersions returns the requested versions that need no call, and the numbers that are left.
func (r *Region) knownVersions(in *ec2.DescribeLaunchTemplateVersionsInput) (known []types.LaunchTemplateVersion, left []string) {
	t := r.findTemplate(in.LaunchTemplateId, in.LaunchTemplateName)
	for _, number := range in.Versions {
		if t != nil && number == "$Default" {
			number = strconv.FormatInt(plan.OrZero(t.DefaultVersionNumber), 10)
		}
		stored, _ := r.oldVersions.Load(versionKey{plan.OrZero(plan.OrZero(t).LaunchTemplateId), number})
		switch old, wasLatest := stored.(*types.LaunchTemplateVersion); {
		case wasLatest:
			known = append(known, *old)
		case t == nil && HasUnknown(plan.OrZero(in.LaunchTemplateId)):
			// Another provider has yet to create the template, so its data differs from any other's.
			known = append(known, types.LaunchTemplateVersion{
				LaunchTemplateId: in.LaunchTemplateId, VersionNumber: new(int64(1)),
				LaunchTemplateData: &types.ResponseLaunchTemplateData{ImageId: in.LaunchTemplateId},
			})
		case t != nil && t.Latest != nil && (number == "$Latest" || number == strconv.FormatInt(plan.OrZero(t.Latest.VersionNumber), 10)):
			known = append(known, *t.Latest)
		case t == nil || !HasUnknown(*t.LaunchTemplateId):
			left = append(left, number)
		}
	}
	return known, left
}
