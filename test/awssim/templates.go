package awssim

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

var templateNamePattern = regexp.MustCompile(`^[a-zA-Z0-9().\-/_]{3,128}$`)

// A template is one state of a launch template.
type template struct {
	id, name       string
	created        time.Time
	createdBy      string
	tags           map[string]string
	versions       []types.LaunchTemplateVersion // Oldest first, and never empty.
	defaultVersion int64
	lastNumber     int64 // Numbers of deleted versions are not used again.
}

func (t *template) clone() *template {
	c := *t
	c.tags, c.versions = maps.Clone(t.tags), slices.Clone(t.versions)
	return &c
}

func (t *template) describe() types.LaunchTemplate {
	out := types.LaunchTemplate{
		LaunchTemplateId:     &t.id,
		LaunchTemplateName:   &t.name,
		CreateTime:           &t.created,
		CreatedBy:            &t.createdBy,
		DefaultVersionNumber: &t.defaultVersion,
		LatestVersionNumber:  t.versions[len(t.versions)-1].VersionNumber,
		Operator:             &types.OperatorResponse{Managed: new(false)},
	}
	for _, key := range sortedKeys(t.tags) {
		out.Tags = append(out.Tags, types.Tag{Key: &key, Value: new(t.tags[key])})
	}
	return out
}

func (r *Region) templateByID(id string, v view) *template {
	if t := r.templates.get(r.templateNames[id], v); t != nil && t.id == id {
		return t
	}
	return nil
}

func (r *Region) findTemplate(id, name *string, v view) (*template, *apiError) {
	switch {
	case id != nil && name != nil:
		return nil,
			refuse("InvalidParameterCombination", "Either a launch template ID or a launch template name can be specified, but not both.")
	case id == nil && name == nil:
		return nil, refuse("MissingParameter", "The request must contain the parameter launchTemplateName or launchTemplateId")
	case name != nil:
		if t := r.templates.get(*name, v); t != nil {
			return t, nil
		}
		return nil, refuse("InvalidLaunchTemplateName.NotFoundException",
			"The specified launch template, with template name %s, does not exist.", *name)
	case !strings.HasPrefix(*id, "lt-"):
		return nil, refuse("InvalidLaunchTemplateId.Malformed", "The specified launch template ID %s is malformed.", *id)
	}
	if t := r.templateByID(*id, v); t != nil {
		return t, nil
	}
	return nil, refuse("InvalidLaunchTemplateId.NotFound", "The specified launch template, with template ID %s, does not exist.", *id)
}

// editTemplate changes a template, wholly or not at all.
func (r *Region) editTemplate(id, name *string, change func(*template) *apiError) *apiError {
	t, err := r.findTemplate(id, name, view{})
	if err != nil {
		return err
	}
	t = t.clone()
	if err := change(t); err != nil {
		return err
	}
	r.templates.put(t.name, t, r.now, true)
	return nil
}

func createTemplate(q *request, in *ec2.CreateLaunchTemplateInput) (*ec2.CreateLaunchTemplateOutput, *apiError) {
	name := aws.ToString(in.LaunchTemplateName)
	switch {
	case !templateNamePattern.MatchString(name):
		return nil, refuse("InvalidLaunchTemplateName.MalformedException",
			"A launch template name must be between 3 and 128 characters, and may contain letters, numbers, "+
				"and the following characters: - ( ) . / _.")
	case q.templates.current[name] != nil:
		return nil, refuse("InvalidLaunchTemplateName.AlreadyExistsException", "Launch template name already in use.")
	case len(q.templates.current) >= q.sim.opts.Quotas.Templates:
		return nil, refuse("LaunchTemplateLimitExceeded", "You have reached the limit of %d launch templates.", q.sim.opts.Quotas.Templates)
	}
	t := &template{
		id: q.sim.resourceID("lt"), name: name, created: q.now, createdBy: q.callerARN(), tags: map[string]string{}, defaultVersion: 1,
	}
	for _, spec := range in.TagSpecifications {
		if spec.ResourceType != types.ResourceTypeLaunchTemplate {
			return nil, refuse("InvalidParameterValue", "'%s' is not a valid taggable resource type for this operation.", spec.ResourceType)
		}
		if err := t.putTags(spec.Tags); err != nil {
			return nil, err
		}
	}
	if err := q.addVersion(t, types.ResponseLaunchTemplateData{}, in.LaunchTemplateData, in.VersionDescription); err != nil {
		return nil, err
	}
	q.templateNames[t.id] = name
	q.templates.put(name, t, q.now, true)
	return &ec2.CreateLaunchTemplateOutput{LaunchTemplate: new(t.describe())}, nil
}

func modifyTemplate(q *request, in *ec2.ModifyLaunchTemplateInput) (*ec2.ModifyLaunchTemplateOutput, *apiError) {
	out := &ec2.ModifyLaunchTemplateOutput{}
	return out, q.editTemplate(in.LaunchTemplateId, in.LaunchTemplateName, func(t *template) *apiError {
		v, err := t.version(valueOr(in.DefaultVersion, versionDefault))
		if err != nil {
			return err
		}
		t.defaultVersion = *v.VersionNumber
		out.LaunchTemplate = new(t.describe())
		return nil
	})
}

// deleteTemplate does not ask whether a group uses the template. Nor does EC2.
func deleteTemplate(q *request, in *ec2.DeleteLaunchTemplateInput) (*ec2.DeleteLaunchTemplateOutput, *apiError) {
	t, err := q.findTemplate(in.LaunchTemplateId, in.LaunchTemplateName, view{})
	if err != nil {
		return nil, err
	}
	q.templates.put(t.name, nil, q.now, true)
	deleted := t.describe()
	deleted.Tags = nil
	return &ec2.DeleteLaunchTemplateOutput{LaunchTemplate: &deleted}, nil
}

func describeTemplates(q *request, in *ec2.DescribeLaunchTemplatesInput) (*ec2.DescribeLaunchTemplatesOutput, *apiError) {
	names := slices.Clone(in.LaunchTemplateNames)
	for _, name := range names {
		if _, err := q.findTemplate(nil, &name, q.view); err != nil {
			return nil, err
		}
	}
	for _, id := range in.LaunchTemplateIds {
		t, err := q.findTemplate(&id, nil, q.view)
		if err != nil {
			return nil, err
		}
		names = append(names, t.name)
	}
	found, err := filterTemplates(q.templates.list(names, q.view), in.Filters)
	if err != nil {
		return nil, err
	}
	page, next, err := paginate(q, ec2Pages, found, func(t *template) string { return t.name })
	out := &ec2.DescribeLaunchTemplatesOutput{LaunchTemplates: shuffle(q.sim, mapped(page, (*template).describe)), NextToken: next}
	for _, t := range out.LaunchTemplates {
		shuffle(q.sim, t.Tags)
	}
	return out, err
}

func filterTemplates(templates []*template, filters []types.Filter) ([]*template, *apiError) {
	values := 0
	for _, f := range filters {
		if values += len(f.Values); values > 200 {
			return nil, refuse("FilterLimitExceeded", "The maximum number of filter values specified on a single call is 200")
		}
		name, wanted := aws.ToString(f.Name), wildcards(f.Values)
		switch matches := tagFilter(name, wanted); {
		case name == "launch-template-name":
			templates = slices.DeleteFunc(templates, func(t *template) bool { return !wanted(t.name) })
		case matches != nil:
			templates = slices.DeleteFunc(templates, func(t *template) bool {
				return !slices.ContainsFunc(sortedKeys(t.tags), func(key string) bool { return matches(key, t.tags[key]) })
			})
		default:
			return nil, refuse("InvalidParameterValue", "The filter '%s' is invalid", name)
		}
	}
	return templates, nil
}

var wildcardsToRegexp = strings.NewReplacer(`\*`, ".*", `\?`, ".?")

// wildcards matches any of a filter's values, in which * and ? are special.
func wildcards(values []string) func(string) bool {
	if !slices.ContainsFunc(values, func(v string) bool { return strings.ContainsAny(v, "*?") }) {
		return func(s string) bool { return slices.Contains(values, s) }
	}
	patterns := mapped(values, func(v string) string { return wildcardsToRegexp.Replace(regexp.QuoteMeta(strings.ToValidUTF8(v, "?"))) })
	return regexp.MustCompile("^(?s:" + strings.Join(patterns, "|") + ")$").MatchString
}

func checkTemplateTag(tag types.Tag) *apiError {
	if err := checkTag(tag.Key, tag.Value); err != nil {
		return refuse("InvalidParameterValue", "%s", err.message)
	}
	return nil
}

func (t *template) putTags(tags []types.Tag) *apiError {
	for _, tag := range tags {
		if err := checkTemplateTag(tag); err != nil {
			return err
		}
		t.tags[*tag.Key] = aws.ToString(tag.Value)
	}
	if len(t.tags) > maxTags {
		return refuse("TagLimitExceeded", "The maximum number of Tags for a resource has been reached.")
	}
	return nil
}

// deleteTags removes all tags if none is listed.
func (t *template) deleteTags(tags []types.Tag) *apiError {
	if len(tags) == 0 {
		clear(t.tags)
	}
	for _, tag := range tags {
		if err := checkTemplateTag(tag); err != nil {
			return err
		}
		if tag.Value == nil || *tag.Value == t.tags[*tag.Key] {
			delete(t.tags, *tag.Key)
		}
	}
	return nil
}

func putTemplateTags(q *request, in *ec2.CreateTagsInput) (*none, *apiError) {
	if len(in.Tags) == 0 {
		return nil, refuse("MissingParameter", "The request must contain the parameter tagSet")
	}
	return q.editTemplates(in.Resources, func(t *template) *apiError { return t.putTags(in.Tags) })
}

func deleteTemplateTags(q *request, in *ec2.DeleteTagsInput) (*none, *apiError) {
	return q.editTemplates(in.Resources, func(t *template) *apiError { return t.deleteTags(in.Tags) })
}

func (r *Region) editTemplates(ids []string, change func(*template) *apiError) (*none, *apiError) {
	return &none{}, cmp.Or(mapped(ids, func(id string) *apiError { return r.editTemplate(&id, nil, change) })...)
}
