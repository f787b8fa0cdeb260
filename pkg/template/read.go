package template

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
)

// pageSize is the most that a describe of templates or versions returns, and the most values that its filters may have.
const pageSize = 200

// Templates reads launch templates by their names.
var Templates = clients.Sweep[Described]{Resource: "templates", Batch: pageSize, Fetch: func(a *clients.Account) clients.Fetch[Described] {
	last := func(name string) *Described { return clients.Sweep[Described]{Resource: "templates"}.In(a).Last(name) }
	return (&templateReader{api: a.EC2, last: last, regionPages: 1}).fetch
}}

// missing says whether a call about a template's versions found no such template or version.
func missing(err error) bool {
	return strings.HasPrefix(clients.Code(err), "InvalidLaunchTemplate") && strings.Contains(clients.Code(err), "NotFound")
}

// hasVersions is a second opinion on a launch template that the sweep does not list.
func hasVersions(ctx context.Context, a *clients.Account, name string) (bool, error) {
	out, err := a.EC2.DescribeLaunchTemplateVersions(ctx,
		&ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateName: &name, Versions: []string{"$Default"}})
	return err == nil && len(out.LaunchTemplateVersions) > 0, clients.UnlessRejected(err)
}

// A Described is a launch template and its latest version.
type Described struct {
	types.LaunchTemplate

	// Latest comes from a call of its own. So it may be newer or older than the
	// template says, or nil if that call did not find the template.
	Latest *types.LaunchTemplateVersion
}

// A templateReader reads a version only when its number is new, because versions
// never change. Settled templates therefore cost one call for each batch. Only
// the cache's one sweeper uses it.
type templateReader struct {
	api  *clients.EC2Client
	last func(name string) *Described

	// regionPages is how many calls it last took to list the region's latest versions.
	regionPages int
}

func (r *templateReader) fetch(ctx context.Context, names []string) (map[string]*Described, error) {
	found := make(map[string]*Described, len(names))
	unread := map[string]*Described{} // by ID

	// Unlike the list of names, a filter does not fail for one that does not exist.
	pages := ec2.NewDescribeLaunchTemplatesPaginator(r.api, &ec2.DescribeLaunchTemplatesInput{
		Filters:    []types.Filter{{Name: new("launch-template-name"), Values: names}},
		MaxResults: aws.Int32(pageSize),
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, described := range page.LaunchTemplates {
			slices.SortFunc(described.Tags, func(a, b types.Tag) int { return cmp.Compare(aws.ToString(a.Key), aws.ToString(b.Key)) })
			t, name := &Described{LaunchTemplate: described}, aws.ToString(described.LaunchTemplateName)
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

func (t *Described) hasLatest(v *types.LaunchTemplateVersion) bool {
	return v != nil && aws.ToString(v.LaunchTemplateId) == aws.ToString(t.LaunchTemplateId) &&
		aws.ToInt64(v.VersionNumber) == aws.ToInt64(t.LatestVersionNumber)
}

// readLatest lists the whole region, or each template, whichever took fewer calls last time.
func (r *templateReader) readLatest(ctx context.Context, unread map[string]*Described) error {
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
		if _, err := r.listLatest(ctx, &id, unread); err != nil && !missing(err) {
			return err
		}
	}
	return nil
}

// listLatest fills in the latest version of one template, or of all for a nil id.
func (r *templateReader) listLatest(ctx context.Context, id *string, unread map[string]*Described) (int, error) {
	in := &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: id, Versions: []string{"$Latest"}}
	if id == nil {
		in.MaxResults = aws.Int32(pageSize)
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
