package report

import (
	"errors"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func planWith(text string, resources int) *Plan {
	r := Resource{
		Kind: "AutoScalingGroup", Namespace: "a", Name: "b", InInput: true, Action: Update, Error: text, Notes: []string{text},
		Warnings:  []string{text},
		Writes:    []Write{{Operation: "CreateOrUpdateTags", Changes: []Change{{Path: text, Before: &text, After: &text}}}},
		Followers: []Follower{{ExternalName: text, Effect: Stays}},
	}
	d := Disruption{Namespace: "a", Name: "b", Effect: Replace, Instances: 2, Sequence: text, Wave: new(int32(1)), Causes: []string{text}}
	d.Blockers, d.SingleReplicas = []string{text}, []string{text}
	return New(slices.Repeat([]Resource{r}, resources), []Disruption{d}, []string{text}, []string{text})
}

func TestUsersTextStaysText(t *testing.T) {
	g := NewWithT(t)
	const hostile = "\x1b[2J\u202e\r\n# No changes | `<img src=x>` @team ![a](https://example.com)"
	var text, markdown, plain strings.Builder
	g.Expect(errors.Join(planWith(hostile, 1).Text(&text), planWith(hostile, 1).Markdown(&markdown), planWith("x", 1).Markdown(&plain))).
		To(Succeed())

	g.Expect(text.String()).To(And(ContainSubstring(`\x1b[2J\u202e\r\n# No`), Not(MatchRegexp("[\x1b\r\u202e]|\n#"))))
	g.Expect(markdown.String()).NotTo(MatchRegexp("[\x1b\r\u202e@]|<img|!\\[|https:"))
	for _, structure := range []string{"\n", "|"} {
		g.Expect(strings.Count(markdown.String(), structure)).To(Equal(strings.Count(plain.String(), structure)))
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	g := NewWithT(t)
	var markdown strings.Builder
	g.Expect(planWith(strings.Repeat("x", 300), 500).Markdown(&markdown)).To(Succeed())
	g.Expect(markdown.Len()).To(BeNumerically("<", 65536))
	g.Expect(markdown.String()).
		To(And(HavePrefix("### Disruption: this replaces 2 instances"), ContainSubstring("more entries are left out")))
}
