package awssim

import (
	"encoding/base64"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

const (
	versionLatest  = "$Latest"
	versionDefault = "$Default"

	maxUserDataBytes = 16384
)

// A versionRef is a version of a template, by the template's name.
type versionRef struct {
	template string
	version  int64
}

func refOf(v types.LaunchTemplateVersion) versionRef {
	return versionRef{*v.LaunchTemplateName, *v.VersionNumber}
}

func isAlias(version string) bool { return version == versionLatest || version == versionDefault }

// version finds a version by number or alias.
func (t *template) version(name string) (types.LaunchTemplateVersion, *apiError) {
	for n, v := range slices.Backward(t.versions) {
		if name == versionLatest && n == len(t.versions)-1 ||
			name == versionDefault && *v.VersionNumber == t.defaultVersion ||
			name == strconv.FormatInt(*v.VersionNumber, 10) {
			return v, nil
		}
	}
	return types.LaunchTemplateVersion{},
		refuse("InvalidLaunchTemplateId.VersionNotFound", "Launch template version %s does not exist for template %s.", name, t.id)
}

func (t *template) describeVersion(v types.LaunchTemplateVersion) types.LaunchTemplateVersion {
	v.DefaultVersion = new(*v.VersionNumber == t.defaultVersion)
	return v
}

// addVersion checks little, as EC2 does. Mistakes surface when a group uses it.
func (q *request) addVersion(
	t *template, data types.ResponseLaunchTemplateData, in *types.RequestLaunchTemplateData, description *string,
) *apiError {
	if in == nil {
		return refuse("MissingParameter", "The request must contain the parameter LaunchTemplateData")
	}
	switch userData, malformed := base64.StdEncoding.DecodeString(aws.ToString(in.UserData)); {
	case malformed != nil:
		return refuse("InvalidUserData.Malformed", "Invalid BASE64 encoding of user data.")
	case len(userData) > maxUserDataBytes:
		return refuse("InvalidUserData.Malformed", "User data is limited to %d bytes.", maxUserDataBytes)
	case utf8.RuneCountInString(aws.ToString(description)) > 255:
		return refuse("InvalidParameterValue", "The version description is limited to 255 characters.")
	case len(t.versions) >= q.sim.opts.Quotas.TemplateVersions:
		return refuse("LaunchTemplateVersionLimitExceeded", "You have reached the limit of %d versions.",
			q.sim.opts.Quotas.TemplateVersions)
	}
	overlay(&data, convert[types.ResponseLaunchTemplateData](*in))
	t.lastNumber++
	t.versions = append(t.versions, types.LaunchTemplateVersion{
		LaunchTemplateId:   new(t.id),
		LaunchTemplateName: new(t.name),
		VersionNumber:      new(t.lastNumber),
		VersionDescription: unless(description, ""),
		CreateTime:         new(q.now),
		CreatedBy:          new(q.callerARN()),
		LaunchTemplateData: &data,
	})
	return nil
}

func createVersion(q *request, in *ec2.CreateLaunchTemplateVersionInput) (*ec2.CreateLaunchTemplateVersionOutput, *apiError) {
	out := &ec2.CreateLaunchTemplateVersionOutput{}
	return out, q.editTemplate(in.LaunchTemplateId, in.LaunchTemplateName, func(t *template) *apiError {
		var inherited types.ResponseLaunchTemplateData
		if in.SourceVersion != nil {
			source, err := t.version(*in.SourceVersion)
			if err != nil {
				return err
			}
			inherited = *source.LaunchTemplateData
		}
		if err := q.addVersion(t, inherited, in.LaunchTemplateData, in.VersionDescription); err != nil {
			return err
		}
		out.LaunchTemplateVersion = new(t.describeVersion(t.versions[len(t.versions)-1]))
		return nil
	})
}

func deleteVersions(q *request, in *ec2.DeleteLaunchTemplateVersionsInput) (*ec2.DeleteLaunchTemplateVersionsOutput, *apiError) {
	if len(in.Versions) > 200 {
		return nil, refuse("InvalidParameterValue", "At most 200 versions can be deleted in one call.")
	}
	out := &ec2.DeleteLaunchTemplateVersionsOutput{}
	return out, q.editTemplate(in.LaunchTemplateId, in.LaunchTemplateName, func(t *template) *apiError {
		for _, name := range in.Versions {
			number, malformed := strconv.ParseInt(name, 10, 64)
			if malformed != nil || number == t.defaultVersion {
				return refuse("InvalidParameterValue",
					"Version %s cannot be deleted: it must be a number, and not that of the default version.", name)
			}
			v, err := t.version(name)
			if err != nil {
				out.UnsuccessfullyDeletedLaunchTemplateVersions = append(out.UnsuccessfullyDeletedLaunchTemplateVersions,
					types.DeleteLaunchTemplateVersionsResponseErrorItem{
						LaunchTemplateId: &t.id, LaunchTemplateName: &t.name, VersionNumber: &number,
						ResponseError: &types.ResponseError{
							Code: types.LaunchTemplateErrorCodeLaunchTemplateVersionDoesNotExist, Message: &err.message,
						},
					})
				continue
			}
			t.versions = slices.DeleteFunc(t.versions,
				func(other types.LaunchTemplateVersion) bool { return *other.VersionNumber == number })
			out.SuccessfullyDeletedLaunchTemplateVersions = append(out.SuccessfullyDeletedLaunchTemplateVersions,
				convert[types.DeleteLaunchTemplateVersionsResponseSuccessItem](v))
		}
		return nil
	})
}

func describeVersions(q *request, in *ec2.DescribeLaunchTemplateVersionsInput) (*ec2.DescribeLaunchTemplateVersionsOutput, *apiError) {
	templates, err := q.templatesToDescribe(in)
	if err != nil {
		return nil, err
	}
	found := []types.LaunchTemplateVersion{}
	for _, t := range templates {
		versions, err := t.selectVersions(in)
		if err != nil {
			return nil, err
		}
		found = append(found, versions...)
	}
	page, next, err := paginate(q, ec2Pages, found, func(v types.LaunchTemplateVersion) string {
		return childKey(*v.LaunchTemplateName, newestFirst(*v.VersionNumber))
	})
	return &ec2.DescribeLaunchTemplateVersionsOutput{LaunchTemplateVersions: page, NextToken: next}, err
}

// templatesToDescribe is the named template, or all of them for aliases alone.
func (q *request) templatesToDescribe(in *ec2.DescribeLaunchTemplateVersionsInput) ([]*template, *apiError) {
	if len(in.Filters) > 0 {
		return nil, refuse("InvalidParameterValue", "Filters on versions are not simulated.")
	}
	onlyAliases := len(in.Versions) > 0 && !slices.ContainsFunc(in.Versions, func(v string) bool { return !isAlias(v) })
	if in.LaunchTemplateId == nil && in.LaunchTemplateName == nil && onlyAliases {
		return q.templates.list(nil, q.view), nil
	}
	t, err := q.findTemplate(in.LaunchTemplateId, in.LaunchTemplateName, q.view)
	return []*template{t}, err
}

// selectVersions returns the requested versions once each, newest first.
func (t *template) selectVersions(in *ec2.DescribeLaunchTemplateVersionsInput) ([]types.LaunchTemplateVersion, *apiError) {
	var numbers []int64
	for _, name := range in.Versions {
		v, err := t.version(name)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, *v.VersionNumber)
	}
	lowest, badMin := strconv.ParseInt(valueOr(in.MinVersion, "1"), 10, 64)
	highest, badMax := strconv.ParseInt(valueOr(in.MaxVersion, strconv.FormatInt(t.lastNumber, 10)), 10, 64)
	if badMin != nil || badMax != nil {
		return nil, refuse("InvalidParameterValue", "MinVersion and MaxVersion must be numbers.")
	}
	var found []types.LaunchTemplateVersion
	for _, v := range slices.Backward(t.versions) {
		if n := *v.VersionNumber; n >= lowest && n <= highest && (numbers == nil || slices.Contains(numbers, n)) {
			found = append(found, t.describeVersion(v))
		}
	}
	return found, nil
}
