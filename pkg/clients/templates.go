package clients

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// A Template is a launch template and its latest version.
type Template struct {
	types.LaunchTemplate

	// Latest comes from a call of its own. So it may be newer or older than the
	// template says, or nil if that call did not find the template.
	Latest *types.LaunchTemplateVersion
}

// A templateReader reads a version only when its number is new, because versions
// never change. Settled templates therefore cost one call for each batch. Only
// the cache's one sweeper uses it.
type templateReader struct {
	api  EC2
	last func(name string) *Template

	// regionPages is how many calls it last took to list the region's latest versions.
	regionPages int
}

func (r *templateReader) fetch(ctx context.Context, names []string) (map[string]*Template, error) {
	found := make(map[string]*Template, len(names))
	unread := map[string]*Template{} // by ID

	// Unlike the list of names, a filter does not fail for one that does not exist.
	pages := ec2.NewDescribeLaunchTemplatesPaginator(r.api, &ec2.DescribeLaunchTemplatesInput{
		Filters:    []types.Filter{{Name: new("launch-template-name"), Values: names}},
		MaxResults: aws.Int32(templatePageSize),
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, described := range page.LaunchTemplates {
			slices.SortFunc(described.Tags, func(a, b types.Tag) int { return cmp.Compare(aws.ToString(a.Key), aws.ToString(b.Key)) })
			t, name := &Template{LaunchTemplate: described}, aws.ToString(described.LaunchTemplateName)
			found[name] = t
			if old := r.last(name); old != nil && t.hasLatest(old.Latest) {
				t.Latest = old.Latest
			} else {
				unread[aws.ToString(t.LaunchTemplateId)] = t
			}
		}
	}
	return found, r.readLatest(ctx, unread)
}

func (t *Template) hasLatest(v *types.LaunchTemplateVersion) bool {
	return v != nil && aws.ToString(v.LaunchTemplateId) == aws.ToString(t.LaunchTemplateId) &&
		aws.ToInt64(v.VersionNumber) == aws.ToInt64(t.LatestVersionNumber)
}

// readLatest lists the whole region, or each template, whichever took fewer calls last time.
func (r *templateReader) readLatest(ctx context.Context, unread map[string]*Template) error {
	if len(unread) > r.regionPages {
		pages, err := r.listLatest(ctx, nil, unread)
		if err != nil {
			return err
		}
		r.regionPages = pages
	}
	for id, t := range unread {
		if t.Latest != nil {
			continue
		}
		if _, err := r.listLatest(ctx, &id, unread); err != nil && !templateMissing(err) {
			return err
		}
	}
	return nil
}

// listLatest fills in the latest version of one template, or of all for a nil id.
func (r *templateReader) listLatest(ctx context.Context, id *string, unread map[string]*Template) (int, error) {
	in := &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: id, Versions: []string{"$Latest"}}
	if id == nil {
		in.MaxResults = aws.Int32(templatePageSize)
	}
	calls := 0
	for pages := ec2.NewDescribeLaunchTemplateVersionsPaginator(r.api, in); pages.HasMorePages(); calls++ {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return calls, err
		}
		for _, v := range page.LaunchTemplateVersions {
			if t := unread[aws.ToString(v.LaunchTemplateId)]; t != nil {
				t.Latest = &v
			}
		}
	}
	return calls, nil
}
