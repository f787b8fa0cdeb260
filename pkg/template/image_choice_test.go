package template

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// TestImageChoice runs scripts. An image is a letter: a was made on day 0, b on day 1, and so on. minAge is 3 days.
// In "5:f>c" it is day 5, the parameter names f, and the template must have c afterwards. A "!" at the end expects an error.
func TestImageChoice(t *testing.T) {
	for name, script := range map[string]string{
		"a new template takes the present image":  "0:a>a 1:a>a",
		"images come faster than minAge":          "0:a>a 1:b>a 2:c>a 3:d>a 4:e>b 5:f>c 9:f>f",
		"a switch keeps its image":                "has=a 5:f>a 7:f>a 8:f>f",
		"a switch can lead to an older image":     "has=f 9:c>c",
		"one image at a time in the waves":        "0:a>a 4:b>b passing 5:c>b 6:d>b done 6:d>d",
		"a recall goes back at once":              "0:a>a 4:b>b 5:c>c passing 6:b>b done 9:b>b",
		"a recalled image that waited is dropped": "0:a>a 2:c>a 3:a>a 9:a>a",
		"a recall to an image that is too young":  "0:a>a 5:c>c exclude=c 5:e>a 5:d>a 6:d>d",
		"a recall with nothing else to take":      "2:c>c 2:b>b",
		"an exclusion goes back":                  "0:a>a 4:b>b passing exclude=b 5:b>a done 6:d>d",
		"an exclusion with nothing else to take":  "0:a>a exclude=a 1:a>a! 1:b>a! 4:b>b",
		"an exclusion of an image that is gone":   "0:a>a 4:b>b 4:b>b gone=b 5:b>b! exclude=b 5:b>a 6:b>a!",
		"the next image follows a failure":        "0:a>a done 0:a>a 4:b>b stopped 4:b>b 5:c>c",
		"a recall skips an image that failed":     "0:a>a done 0:a>a 4:b>b stopped 5:c>c passing 6:b>a",
		"an edit does not try a failed image":     "0:a>a done 0:a>a 4:b>b stopped 4:b>b edited 4:b>a",
		"a failed edit does not blame the image":  "0:a>a done 0:a>a stopped 1:a>a 4:b>b done 5:a>a",
		"a retry that works clears the image":     "0:a>a 4:b>b stopped 4:b>b done 4:b>b 5:c>c 6:b>b",
		"an unreadable parameter changes nothing": "0:a>a 1:b>a 9:?>a! 9:b>b",
		"an image that is not available":          "0:a>a state=b 9:b>a!",
		"an image that is gone when it is due":    "0:a>a 1:b>a 2:c>a state=b 4:c>a 5:c>c",
		"another architecture":                    "0:a>a arm=b 9:b>a! retyped 9:b>a!",
		"another architecture, and ours is gone":  "0:a>a 1:a>a gone=a arm=b 9:b>a!",
		"another architecture on a switch":        "has=a arm=b 9:b>a!",
		"another architecture on purpose":         "has=a arm=b retyped 1:b>b",
		"a new template has nothing to take":      "exclude=a 9:a>?!",
	} {
		t.Run(name, func(t *testing.T) {
			day := func(n int) time.Time { return time.Unix(2e9, 0).AddDate(0, 0, n) }
			c := imageChoice{status: &v1beta1.ImageStatus{}, images: imageSet{}}
			for n, id := range strings.Split("abcdef", "") {
				c.images[id] = image{v1beta1.Image{ID: id, CreationDate: &metav1.Time{Time: day(n)}}, "x86_64", types.ImageStateAvailable}
			}
			for step := range strings.FieldsSeq(script) {
				switch verb, id, _ := strings.Cut(step, "="); verb {
				case "has":
					c.current = id
				case "exclude":
					c.from.Exclude = append(c.from.Exclude, id)
				case "state":
					c.images[id] = image{c.images[id].Image, "x86_64", types.ImageStateDisabled}
				case "gone":
					delete(c.images, id)
				case "arm":
					c.images[id] = image{c.images[id].Image, "arm64", types.ImageStateAvailable}
				case "passing", "stopped", "done":
					c.passage = rollout.Passage{Passing: verb == "passing", Stopped: verb == "stopped", Done: verb == "done"}
				case "edited", "retyped":
					c.edited, c.retyped = true, verb == "retyped"
				default:
					c.now, c.named = day(int(step[0]-'0')), strings.Trim(step[2:3], "?")
					got, err := c.choose()
					NewWithT(t).Expect(cmp.Or(got, "?")+map[bool]string{true: "!"}[err != nil]).To(Equal(step[4:]), "%s: %v", step, err)
					if got != c.current {
						c.current, c.passage = got, rollout.Passage{}
					}
				}
			}
		})
	}
}
