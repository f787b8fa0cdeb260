package template

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	ssmtypes "github.com/aws/aws-sdk-go-v2/service/ssm/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A parameter is what is kept of one. It never holds a value that is no image ID, which could be a secret.
type parameter struct {
	ImageID string
	// Failure says why it names no image.
	Failure string
}

// parameters reads them by their names.
var parameters = clients.Sweep[parameter]{Resource: "imageParameters", Batch: 10, Polls: 10, Seldom: true, Fetch: fetchParameters}

var imageID = regexp.MustCompile(`^ami-[0-9a-f]{8,17}$`)

func fetchParameters(a *clients.Account) clients.Fetch[parameter] {
	client := ssm.NewFromConfig(a.Config("ssm"))
	var fetch clients.Fetch[parameter]
	fetch = func(ctx context.Context, names []string) (map[string]*parameter, error) {
		out, err := client.GetParameters(ctx, &ssm.GetParametersInput{Names: names})
		found := map[string]*parameter{}
		switch {
		case clients.Rejected(err) && len(names) == 1:
			found[names[0]] = &parameter{Failure: "cannot read it (ssm:GetParameters): " + clients.Explain(err).Error()}
		case clients.Rejected(err):
			return oneByOne(ctx, fetch, names)
		case err != nil:
			return nil, err
		}
		for _, p := range plan.OrZero(out).Parameters {
			selector := plan.OrZero(p.Selector)
			found[plan.OrZero(p.Name)+selector], found[plan.OrZero(p.ARN)+selector] = parameterOf(p), parameterOf(p)
		}
		return found, nil
	}
	return fetch
}

func parameterOf(p ssmtypes.Parameter) *parameter {
	switch value := strings.TrimSpace(plan.OrZero(p.Value)); {
	case p.Type == ssmtypes.ParameterTypeSecureString:
		return &parameter{Failure: "it is a SecureString, and the provider decrypts nothing: use a String"}
	case imageID.MatchString(value):
		return &parameter{ImageID: value}
	}
	return &parameter{Failure: "its value is no image ID; the name of one of AWS's ends in image_id"}
}

// oneByOne is for a batch that AWS has refused as a whole because of one name.
func oneByOne[T any](ctx context.Context, fetch clients.Fetch[T], names []string) (map[string]*T, error) {
	all := map[string]*T{}
	for one := range slices.Chunk(names, 1) {
		found, err := fetch(ctx, one)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, found)
	}
	return all, nil
}

// An image is an AMI as EC2 shows it.
type image struct {
	v1beta1.Image
	Architecture types.ArchitectureValues
	State        types.ImageState
}

// An imageSet holds the images that EC2 shows, by their IDs.
type imageSet map[string]image

// images reads sets of them. A name is their IDs, with spaces between them.
var images = clients.Sweep[imageSet]{Resource: "images", Batch: 20, Polls: 10, Seldom: true, Fetch: fetchImages}

func fetchImages(a *clients.Account) clients.Fetch[imageSet] {
	var describe clients.Fetch[image]
	describe = func(ctx context.Context, ids []string) (map[string]*image, error) {
		out, err := a.EC2.DescribeImages(ctx, &ec2.DescribeImagesInput{ImageIds: ids})
		switch unknown := strings.HasPrefix(clients.Code(err), "InvalidAMIID"); {
		case unknown && len(ids) > 1:
			return oneByOne(ctx, describe, ids)
		case err != nil && !unknown:
			return nil, err
		}
		found := map[string]*image{}
		for _, i := range plan.OrZero(out).Images {
			shown := &image{v1beta1.Image{ID: plan.OrZero(i.ImageId), Name: plan.OrZero(i.Name)}, i.Architecture, i.State}
			if created, err := time.Parse(time.RFC3339, plan.OrZero(i.CreationDate)); err == nil {
				shown.CreationDate = new(metav1.Unix(created.Unix(), 0)) // The API server keeps whole seconds.
			}
			found[shown.ID] = shown
		}
		return found, nil
	}
	return func(ctx context.Context, names []string) (map[string]*imageSet, error) {
		all := map[string]*image{}
		for ids := range slices.Chunk(plan.WordsOf(strings.Fields(strings.Join(names, " "))...).Items(), pageSize) {
			found, err := describe(ctx, ids)
			if err != nil {
				return nil, err
			}
			maps.Copy(all, found)
		}
		sets := map[string]*imageSet{}
		for _, name := range names {
			set := imageSet{}
			for id := range strings.FieldsSeq(name) {
				if all[id] != nil {
					set[id] = *all[id]
				}
			}
			sets[name] = &set
		}
		return sets, nil
	}
}
