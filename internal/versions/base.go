package versions

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

// A baseQuery asks for the version of a template that the next one is built on.
type baseQuery struct {
	ID string
	plan.Versions
	// Latest has the question asked again when there is a new version.
	Latest int64
}

// An answer changes only when a version is deleted, so it is seldom read again.
var baseSweep = clients.Sweep[types.LaunchTemplateVersion]{
	Resource: "baseVersions", Batch: 1, Polls: 10,
	Fetch: func(a *clients.Account) clients.Fetch[types.LaunchTemplateVersion] {
		return (&store{api: a.EC2}).fetchBase
	},
}

// ReadBase returns the last version that the provider made or took over, among those that
// AWS still has. It is nil if there is none, and must not be modified.
func ReadBase(ctx context.Context, r *clients.Reader, sourceName string, t types.LaunchTemplate, known plan.Versions) (*types.LaunchTemplateVersion, error) {
	name, _ := json.Marshal(baseQuery{plan.OrZero(t.LaunchTemplateId), known, plan.OrZero(t.LatestVersionNumber)}) // Strings and numbers always encode.
	return clients.Read(ctx, r, sourceName, baseSweep.In(r.Account), string(name))
}

// fetchBase takes one name, which is an encoded baseQuery.
func (s *store) fetchBase(ctx context.Context, names []string) (map[string]*types.LaunchTemplateVersion, error) {
	var q baseQuery
	if err := json.Unmarshal([]byte(names[0]), &q); err != nil {
		return nil, err
	}
	var listed []types.LaunchTemplateVersion
	var err error
	if q.Base > 0 {
		listed, err = s.describe(ctx, &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &q.ID, Versions: []string{strconv.FormatInt(q.Base, 10)}})
	}
	if len(listed) == 0 && err == nil {
		listed, err = s.describe(ctx, &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &q.ID})
	}
	return map[string]*types.LaunchTemplateVersion{names[0]: template.NewestTrusted(listed, q.Versions)}, err
}
