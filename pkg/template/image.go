package template

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

const (
	sourceParameter, sourceImages = "imageParameter", "images"

	reasonNoImage event.Reason = "CannotFollowImage"
)

// imageActions are the IAM actions that imageFrom needs, beside reading its parameter.
var imageActions = []string{"ec2:DescribeImages"}

// followImage gives the input's spec the image that imageFrom leads to. base is empty for a template that is to be created.
func (p *planning) followImage(ctx context.Context, in *Input, base types.LaunchTemplateVersion) error {
	from := in.Spec.ForProvider.ImageFrom
	if from == nil {
		if p.Status.Image != nil && plan.OrZero(in.Spec.ForProvider.LaunchTemplateData).ImageID == nil {
			// The image was never the spec's own, so the next version keeps it.
			in.Record = in.Record.Clone()
			in.Record.Remove(plan.Key{Name: dataField + ".imageID"})
		}
		p.Status.Image = nil
		return nil
	}
	had := plan.OrZero(base.LaunchTemplateData)
	c := &imageChoice{from: *from, status: cmp.Or(p.Status.Image.DeepCopy(), &v1beta1.ImageStatus{}), now: in.Now}
	// A template that is made again starts where the last one stood.
	if c.current = plan.OrZero(had.ImageId); !p.Exists {
		c.current = plan.OrZero(c.status.Current).ID
	} else {
		followers, err := p.followers(ctx)
		if err != nil {
			return err
		}
		c.passage = rollout.PassageOf(v1beta1.TemplateVersion(p.Status.AtProvider.ID, refOf(base).Version), followers)
		wanted := plan.OrZero(in.Spec.ForProvider.LaunchTemplateData).InstanceType
		c.edited, c.retyped = !in.DataUnresolved && !madeFrom(base, in.Spec), wanted != "" && wanted != string(had.InstanceType)
	}
	unread := p.readImages(ctx, c)
	if errors.Is(unread, clients.ErrPending) {
		return unread
	}
	id, err := c.choose()
	if p.Status.Image = c.status; c.status.Waiting != nil && c.status.Waiting.DueTime.After(in.Now) {
		p.RequeueBy(c.status.Waiting.DueTime.Time)
	}
	if err = cmp.Or(unread, err); err != nil {
		err = fmt.Errorf("%s: %s: %w", plan.Path("imageFrom.ssmParameter"), from.SSMParameter, err)
		if id == "" && !p.Exists {
			return engine.Problem{Reason: reasonNoImage, Err: err}
		}
		p.Report(reasonNoImage, fmt.Errorf("%w; the template keeps its image", err))
	}
	in.Spec.ForProvider.LaunchTemplateData = withImage(in.Spec.ForProvider.LaunchTemplateData, plan.NonZero(id))
	return nil
}

// readImages leaves c.named empty unless both reads worked.
func (p *planning) readImages(ctx context.Context, c *imageChoice) error {
	found, err := clients.Read(ctx, p.Reader, sourceParameter, parameters, c.from.SSMParameter)
	switch {
	case err != nil:
		return fmt.Errorf("cannot read it (ssm:GetParameters): %w", err)
	case found == nil:
		return fmt.Errorf("there is no such parameter in %s", p.Resource.Spec.ForProvider.Region)
	case found.Failure != "":
		return errors.New(found.Failure)
	}
	ids := []string{found.ImageID}
	if imageID.MatchString(c.current) {
		ids = append(ids, c.current)
	}
	for _, i := range c.status.History {
		ids = append(ids, i.ID)
	}
	shown, err := clients.Read(ctx, p.Reader, sourceImages, images, string(plan.WordsOf(ids...)))
	if err != nil {
		return fmt.Errorf("cannot describe its image (ec2:DescribeImages): %w", err)
	}
	c.named, c.images = found.ImageID, plan.OrZero(shown)
	return nil
}

func withImage(d *v1beta1.LaunchTemplateData, id *string) *v1beta1.LaunchTemplateData {
	copied := plan.OrZero(d)
	copied.ImageID = id
	return &copied
}

// ImageEvents returns the events for a change of a template's status. Deriving them from the stored status records each once.
func ImageEvents(before, after *v1beta1.LaunchTemplate) (events []event.Event) {
	was, is := plan.OrZero(before.Status.Image), plan.OrZero(after.Status.Image)
	if from, to := plan.OrZero(was.Current), plan.OrZero(is.Current); to.ID != "" && to.ID != from.ID {
		message := "The template has the image " + DescribeImage(to)
		if from.ID != "" {
			message += ", in place of " + DescribeImage(from)
		}
		events = append(events, event.Normal("ImageChanged", message))
	}
	if next := plan.OrZero(is.Waiting); next.ID != "" && next.ID != plan.OrZero(was.Waiting).ID {
		events = append(events, event.Normal("ImageWaiting",
			fmt.Sprintf("The image %s is due at %s", DescribeImage(next.Image), next.DueTime.UTC().Format(time.RFC3339))))
	}
	return events
}

// DescribeImage words an image, with as much as is known of it.
func DescribeImage(i v1beta1.Image) string {
	if i.CreationDate == nil {
		return i.ID
	}
	return fmt.Sprintf("%s (%s, of %s)", i.ID, i.Name, i.CreationDate.UTC().Format(time.DateOnly))
}
