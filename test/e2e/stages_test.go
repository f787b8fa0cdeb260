//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var rocket = schema.GroupVersionKind{Group: "test.example.org", Version: "v1", Kind: "Rocket"}

func testStages(t *testing.T, c *cluster) {
	c.apply(t, read(t, "test/e2e/testdata/staged-definitions.yaml"))

	launch := func(t *testing.T, name, input, context string) *history {
		t.Helper()
		h := c.record(t, rocket, name)
		c.apply(t, strings.NewReplacer("NAME", name, "INPUT", input, "CONTEXT", context).Replace(read(t, "test/e2e/testdata/staged.yaml")))
		return h
	}

	// set waits for a stage to be created, and adds to its status.
	set := func(t *testing.T, name string, stage int, status string) {
		t.Helper()
		expect(t).Eventually(func() error {
			_, err := c.Kubectl(t.Context(), "patch", "stage", fmt.Sprintf("%s-stage-%d", name, stage),
				"--subresource=status", "--type=merge", "--patch", `{"status": `+status+`}`)
			return err
		}).Should(Succeed())
	}
	const (
		ready  = `{"conditions": [{"type": "Ready", "status": "True"}]}`
		output = `{"output": "done"}`
	)

	t.Run("too early without expectations", func(t *testing.T) {
		g := expect(t)
		h := launch(t, "nothing", "", "")

		set(t, "nothing", 1, ready)
		g.Eventually(h.turnedReady).Should(Equal([]int{1}), "Ready with one stage of three")

		set(t, "nothing", 1, output)
		g.Eventually(h.condition(xpv2.TypeReady)).Should(HaveField("Message", "Unready resources: stage-2"))
		g.Expect(h.latest().GetConditions()).NotTo(ContainElement(HaveField("Type", resourcesReady)))
	})

	for name, tc := range map[string]struct {
		input, context string
		// said is the message of ResourcesReady once each stage is ready.
		said []string
	}{
		"count": {
			input: "expectedResourceCount: 3",
			said: []string{
				"1 of 3 expected resources are ready; not rendered: 2 of 3",
				"2 of 3 expected resources are ready; not rendered: 1 of 3",
				"3 of 3 resources are ready",
			},
		},
		"names": {
			input: "expectedResourceNames: [stage-1, stage-2, stage-3]",
			said:  []string{"not rendered: stage-2, stage-3", "not rendered: stage-3", "3 of 3 resources are ready"},
		},
		"context": {
			context: `expectations: [{pattern: stage-.*, count: "3"}]`,
			said: []string{
				`not rendered: 2 of 3 matching "stage-.*"`, `not rendered: 1 of 3 matching "stage-.*"`, "3 of 3 resources are ready",
			},
		},
	} {
		t.Run("once at the end with "+name, func(t *testing.T) {
			g := expect(t)
			h := launch(t, name, tc.input, tc.context)

			for i, message := range tc.said {
				g.Expect(h.turnedReady()).To(BeEmpty())
				set(t, name, i+1, ready)
				g.Eventually(h.condition(resourcesReady)).Should(HaveField("Message", message))
				set(t, name, i+1, output)
			}

			g.Eventually(h.turnedReady).Should(Equal([]int{3}))
			g.Consistently(h.turnedReady).WithTimeout(time.Second).Should(Equal([]int{3}))
			g.Eventually(h.condition(resourcesReady)).Should(holds())
		})
	}

	t.Run("bad input", func(t *testing.T) {
		h := launch(t, "bad", "expectedResourceCount: -1", "")
		expect(t).Eventually(h.condition(xpv2.TypeSynced)).Should(HaveField("Message",
			ContainSubstring("invalid input: expectedResourceCount: must not be negative")))
	})
}
