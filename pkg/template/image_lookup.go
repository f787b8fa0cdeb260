package template

import (
	"context"
	"strconv"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// concurrentLookups is how many versions ImagesOf reads at once.
const concurrentLookups = 16

// ImagesOf returns the image of each version, which must have its template's ID and name. All latest versions
// take a few calls together, and any other takes one. With an error, it returns what was read until then.
func ImagesOf(ctx context.Context, a *clients.Account, versions []rollout.VersionRef) (map[rollout.VersionRef]v1beta1.Image, error) {
	names, unread := sets.New[string](), sets.New(versions...)
	for ref := range unread {
		names.Insert(ref.Name)
	}
	templates, err := clients.ReadOnce(ctx, Templates.In(a), sets.List(names), nil)
	if err != nil {
		return nil, err
	}

	var mu sync.Mutex
	var reads errgroup.Group
	reads.SetLimit(concurrentLookups)
	found, ids := map[rollout.VersionRef]v1beta1.Image{}, sets.New[string]()
	note := func(ref rollout.VersionRef, v types.LaunchTemplateVersion) {
		mu.Lock()
		defer mu.Unlock()
		id := plan.OrZero(plan.OrZero(v.LaunchTemplateData).ImageId)
		if found[ref] = (v1beta1.Image{ID: id}); imageID.MatchString(id) {
			ids.Insert(id)
		}
	}
	for ref := range unread {
		t := plan.OrZero(templates[ref.Name])
		number := map[string]*int64{"$Latest": t.LatestVersionNumber, "$Default": t.DefaultVersionNumber}[ref.Version]
		wanted := rollout.VersionRef{ID: ref.ID, Version: ref.Version}
		if number != nil {
			wanted.Version = strconv.FormatInt(*number, 10)
		}
		if t.Latest != nil && refOf(*t.Latest) == wanted {
			note(ref, *t.Latest)
			continue
		}
		reads.Go(func() error {
			listed, err := (&versionStore{api: a.EC2}).describe(ctx,
				&ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &ref.ID, Versions: []string{ref.Version}})
			for _, v := range listed {
				note(ref, v)
			}
			return err
		})
	}
	if err := reads.Wait(); err != nil || len(ids) == 0 {
		return found, clients.Explain(err)
	}

	name := string(plan.WordsOf(sets.List(ids)...))
	shown, err := clients.ReadOnce(ctx, images.In(a), []string{name}, nil)
	for ref, i := range found {
		if described, ok := plan.OrZero(shown[name])[i.ID]; ok {
			found[ref] = described.Image
		}
	}
	return found, err
}
