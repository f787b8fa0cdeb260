package compat

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

var (
	// flagLine matches the start of an entry in --help, such as "  -l, --leader-election".
	flagLine = regexp.MustCompile(`(?m)^ {2}(?:(-\w), | {4})(--[\w-]+)(?:=(\S+))?`)
	variable = regexp.MustCompile(`\$[A-Z_]+`)
)

// An option is a flag as --help shows it. Its value is its default or a placeholder.
type option struct {
	short, value string
	variables    []string
}

func TestFlags(t *testing.T) {
	for _, program := range []string{"provider", "function"} {
		t.Run(program, func(t *testing.T) {
			g := NewWithT(t)
			release, err := stack.BuildRelease(t.Context(), "./cmd/"+program)
			g.Expect(err).NotTo(HaveOccurred())
			today, err := stack.Build(t.Context(), "./cmd/"+program)
			g.Expect(err).NotTo(HaveOccurred())

			released, current := options(t, release), options(t, today)
			for name, was := range released {
				argument := name
				if was.value != "" {
					argument += "=" + was.value
				}
				if out, err := help(t, today, argument); err != nil {
					t.Errorf("%s is refused: %s", argument, out[strings.LastIndexByte(out, '\n')+1:])
					continue
				}
				now := current[name]
				if was.short != "" {
					g.Expect(now.short).To(Equal(was.short), "the short form of %s", name)
				}
				g.Expect(now.variables).To(ContainElements(was.variables), "the environment variables of %s", name)
			}
		})
	}
}

// help parses the arguments and prints the usage, without starting the program's work.
func help(t *testing.T, binary string, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), binary, append(args, "--help")...)
	cmd.Env = stack.OfflineEnv()
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func options(t *testing.T, binary string) map[string]option {
	t.Helper()
	g := NewWithT(t)
	text, err := help(t, binary)
	g.Expect(err).NotTo(HaveOccurred(), text)

	all := map[string]option{}
	descriptions := flagLine.Split(text, -1)[1:]
	for i, match := range flagLine.FindAllStringSubmatch(text, -1) {
		all[match[2]] = option{short: match[1], value: strings.Trim(match[3], `"`), variables: variable.FindAllString(descriptions[i], -1)}
	}
	g.Expect(all).To(HaveKey("--version"), "cannot find the flags in:\n%s", text)
	return all
}
