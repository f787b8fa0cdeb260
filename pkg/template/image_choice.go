package template

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

const (
	defaultMinAge = 72 * time.Hour
	// The status keeps so many images before the current one, so many in all, and so many that failed.
	maxEarlier, maxHistory, maxFailed = 5, 100, 20
)

// An imageChoice is all that decides which image a template has. It does no I/O.
type imageChoice struct {
	from v1beta1.ImageFrom
	// status is brought up to date.
	status *v1beta1.ImageStatus
	now    time.Time

	// named is the image that the parameter names, and current that of the template, if it has one.
	named, current string
	images         imageSet
	// passage is how far the following groups have come with the current version.
	passage rollout.Passage
	// edited is true if the spec asks for a new version anyway, and retyped if that has another instance type.
	edited, retyped bool
}

// choose returns the image for the next version. With an error, that is the current one.
func (c *imageChoice) choose() (id string, err error) {
	c.noteCurrent()
	excluded := slices.Contains(c.from.Exclude, c.current)
	// A bad image is often deregistered as well as excluded, while the parameter still names it.
	if err := c.noteNamed(); err != nil && (c.named == "" || !excluded) {
		return c.current, err
	}
	s := c.status
	recalled := s.FromParameter && c.place(c.current) < 0
	withdrawn := recalled || excluded || slices.Contains(s.Failed, c.current) && c.edited
	allowed := slices.DeleteFunc(slices.Clone(s.History), func(i v1beta1.Image) bool {
		return i.ID == c.current && withdrawn || i.ID != c.current && c.refusal(i.ID) != nil
	})
	// The current image has shown its worth, however young it is.
	newest := lastIndex(allowed, func(i v1beta1.Image) bool { return i.ID == c.current || !c.due(i).After(c.now) })
	hasNone := c.current == "" || c.changesArchitecture(c.named)
	if newest < 0 && (hasNone || recalled) {
		newest = slices.IndexFunc(allowed, func(i v1beta1.Image) bool { return i.ID == c.named })
	}
	if newest+1 < len(allowed) {
		s.Waiting = c.waiting(allowed[newest+1], "")
	}
	switch {
	case newest < 0 && (hasNone || recalled || excluded):
		return c.current, fmt.Errorf("no image qualifies: %w", cmp.Or(c.refusal(c.named), errors.New("the one that waits is too young")))
	case newest < 0:
		return c.current, nil
	case allowed[newest].ID != c.current && c.passage.Passing && !withdrawn && !hasNone:
		s.Waiting = c.waiting(allowed[newest], c.passage.Behind)
		return c.current, nil
	}
	return allowed[newest].ID, nil
}

func lastIndex[T any](list []T, match func(T) bool) int {
	for n, item := range slices.Backward(list) {
		if match(item) {
			return n
		}
	}
	return -1
}

func (c *imageChoice) place(id string) int {
	return slices.IndexFunc(c.status.History, func(i v1beta1.Image) bool { return i.ID == id })
}

func (c *imageChoice) due(i v1beta1.Image) time.Time {
	return plan.OrZero(i.CreationDate).Add(ptr.Deref(c.from.MinAge, metav1.Duration{Duration: defaultMinAge}).Duration)
}

func (c *imageChoice) waiting(i v1beta1.Image, behind string) *v1beta1.WaitingImage {
	return &v1beta1.WaitingImage{Image: i, DueTime: metav1.Unix(c.due(i).Add(time.Second-1).Unix(), 0), WaitingFor: behind}
}

// noteCurrent takes in which image the template has, and how that fares in the groups.
func (c *imageChoice) noteCurrent() {
	s := c.status
	if s.Waiting = nil; s.Parameter != c.from.SSMParameter {
		s.Parameter, s.History, s.FromParameter = c.from.SSMParameter, nil, false
	}
	if c.current == "" {
		return
	}
	if plan.OrZero(s.Current).ID != c.current {
		s.Current, s.FromParameter = &v1beta1.Image{ID: c.current}, false
	}
	if shown, ok := c.images[c.current]; ok {
		s.Current, s.Architecture = &shown.Image, string(shown.Architecture)
	}
	s.FromParameter = s.FromParameter || c.place(c.current) >= 0
	switch {
	case c.passage.Stopped && plan.OrZero(s.RolledOut).ID != c.current && !slices.Contains(s.Failed, c.current):
		s.Failed = append(s.Failed, c.current)[max(len(s.Failed)+1-maxFailed, 0):]
	case c.passage.Done:
		s.RolledOut, s.Failed = s.Current, slices.DeleteFunc(s.Failed, func(id string) bool { return id == c.current })
	}
}

// noteNamed adds the parameter's image to the history. If that is an older one, the later ones were recalled.
func (c *imageChoice) noteNamed() error {
	if c.named == "" {
		return errors.New("it names no image")
	}
	if err := c.unfit(c.named); err != nil {
		return err
	}
	s, named := c.status, c.images[c.named].Image
	if n := c.place(c.named); n >= 0 {
		s.History = s.History[:n]
	}
	s.History = slices.DeleteFunc(s.History, func(i v1beta1.Image) bool { return named.CreationDate.Before(i.CreationDate) })
	if len(s.History) >= maxHistory {
		s.History = s.History[:maxHistory-1] // The oldest are due first.
	}
	s.History = append(s.History, named)
	s.FromParameter = s.FromParameter || c.named == c.current
	// The last image that reached every group stays, however many fail after it.
	first := c.place(c.current) - maxEarlier
	s.History = slices.DeleteFunc(slices.Clone(s.History), func(i v1beta1.Image) bool {
		return c.place(i.ID) < first && i.ID != plan.OrZero(s.RolledOut).ID
	})
	return nil
}

// unfit says why instances could not be launched from an image, if so.
func (c *imageChoice) unfit(id string) error {
	switch i, shown := c.images[id]; {
	case !shown || i.CreationDate == nil:
		return fmt.Errorf("EC2 does not show the image %s", id)
	case i.State == types.ImageStatePending:
		return plan.Passing(fmt.Errorf("the image %s is not available yet: it is %s", id, i.State))
	case i.State != types.ImageStateAvailable:
		return fmt.Errorf("the image %s is not available: it is %s", id, i.State)
	case c.changesArchitecture(id) && (c.status.FromParameter || !c.retyped):
		return fmt.Errorf("the image %s has the architecture %s, and the one in use %s; "+
			"to change that, set launchTemplateData.imageID once",
			id, i.Architecture, c.status.Architecture)
	}
	return nil
}

func (c *imageChoice) changesArchitecture(id string) bool {
	return c.status.Architecture != "" && string(c.images[id].Architecture) != c.status.Architecture
}

// refusal says why an image may not be taken at any age, if so.
func (c *imageChoice) refusal(id string) error {
	switch {
	case slices.Contains(c.from.Exclude, id):
		return fmt.Errorf("%s lists the image %s", plan.Path("imageFrom.exclude"), id)
	case slices.Contains(c.status.Failed, id):
		return fmt.Errorf("the rollout of the image %s has failed", id)
	}
	return c.unfit(id)
}
