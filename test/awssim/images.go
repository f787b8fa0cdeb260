package awssim

import (
	"cmp"
	"encoding/base64"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
)

// An Image is an AMI. Launches do not look at it: only DescribeImages does.
type Image struct {
	ID, Name string
	Created  time.Time
	// Architecture defaults to x86_64, and State to available.
	Architecture ec2types.ArchitectureValues
	State        ec2types.ImageState
}

// PutImage registers or changes an image, and returns a function that deregisters it.
func (r *Region) PutImage(i Image) (deregister func()) { return setCondition(r, r.images, i.ID, i) }

// A Parameter is one of Systems Manager's, as GetParameters shows it.
type Parameter struct {
	Name, Value string
	// Type defaults to String.
	Type    string
	Version int64
}

// PutParameter sets a parameter, and returns a function that deletes it.
func (r *Region) PutParameter(p Parameter) (remove func()) {
	unlock := r.lock()
	p.Type, p.Version = cmp.Or(p.Type, "String"), r.parameters[p.Name].Version+1
	unlock()
	return setCondition(r, r.parameters, p.Name, p)
}

type parametersOutput struct {
	Parameters        []Parameter
	InvalidParameters []string
}

func getParameters(q *request, in *ssm.GetParametersInput) (*parametersOutput, *apiError) {
	if len(in.Names) == 0 || len(in.Names) > 10 {
		return nil, refuse("ValidationException", "Names must have between 1 and 10 members.")
	}
	out := &parametersOutput{}
	for _, name := range in.Names {
		p, exists := q.parameters[name]
		if p.Type == "SecureString" && !aws.ToBool(in.WithDecryption) {
			p.Value = base64.StdEncoding.EncodeToString([]byte("ciphertext of " + p.Value))
		}
		if exists {
			out.Parameters = append(out.Parameters, p)
		} else {
			out.InvalidParameters = append(out.InvalidParameters, name)
		}
	}
	return out, nil
}

// describeImages fails for an ID that it does not know, unless that is given as a filter.
func describeImages(q *request, in *ec2.DescribeImagesInput) (*ec2.DescribeImagesOutput, *apiError) {
	for _, id := range in.ImageIds {
		if _, exists := q.images[id]; !exists {
			return nil, refuse("InvalidAMIID.NotFound", "The image id '[%s]' does not exist", id)
		}
	}
	out := &ec2.DescribeImagesOutput{}
	for _, i := range valuesByKey(q.images) {
		if passes, err := passesFilters(in.Filters, map[string]string{"image-id": i.ID}); err != nil {
			return nil, err
		} else if passes && selects(in.ImageIds, i.ID) {
			out.Images = append(out.Images, ec2types.Image{
				ImageId: &i.ID, Name: &i.Name, CreationDate: new(i.Created.UTC().Format("2006-01-02T15:04:05.000Z")),
				Architecture: cmp.Or(i.Architecture, ec2types.ArchitectureValuesX8664),
				State:        cmp.Or(i.State, ec2types.ImageStateAvailable),
			})
		}
	}
	return out, nil
}
