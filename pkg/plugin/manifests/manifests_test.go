package manifests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
)

func document(name string) string {
	return "apiVersion: v1\nkind: Secret\nmetadata:\n  name: " + name + "\n"
}

func object(name string) string {
	return `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "` + name + `"}}`
}

func namesIn(in Input) (names []string) {
	for _, o := range in.Objects {
		names = append(names, o.GetName())
	}
	return names
}

func TestReadTakesManifestsAsPeopleSaveThem(t *testing.T) {
	two := document("a") + "---\n" + document("b")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(two)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for reason, text := range map[string]string{
		"Helm prints comments and empty documents": "---\n# Source: a.yaml\n---\n" + two + "--- # the end\n",
		"Windows ends lines with CRLF":             "\ufeff" + strings.ReplaceAll(two, "\n", "\r\n"),
		"PowerShell redirects to UTF-16":           utf16,
		"cat keeps each file's byte-order mark":    "\ufeff" + document("a") + "\ufeff---\n" + document("b"),
		"kubectl get prints a List": `{"apiVersion": "v1", "kind": "List", "items": [` + object("a") + "," +
			object("b") + "]}",
		"jq prints a stream":           "\ufeff" + object("a") + "\n" + object("b"),
		"jsonnet prints an array":      "[" + object("a") + "," + object("b") + "]",
		"flow style starts like JSON":  "{apiVersion: v1, kind: Secret, metadata: {name: a}}\n---\n" + document("b"),
		"a values file is no manifest": "replicas: 2\n---\n" + two,
	} {
		in, err := Read([]string{"-"}, false, strings.NewReader(text))
		NewWithT(t).Expect(namesIn(in), err).To(Equal([]string{"a", "b"}), reason)
	}
}

func TestReadNamesWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "no manifest found",
		document("a") + "---\na: b\n\tc: d\n":   "standard input, document 2: yaml: line 2",
		"kind: AutoScalingGroup\n":              "needs both apiVersion and kind",
		"Error: hunter2 failed\nand more\n":     "document 1",
		"hunter2":                               "plain text",
		document("a") + "data: {{ hunter2 }}\n": "render it first",
	} {
		_, err := Read([]string{"-"}, false, strings.NewReader(text))
		NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring(want), Not(ContainSubstring("hunter2")))))
	}
}

func TestReadOfAFolder(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	for path, text := range map[string]string{
		"a.YAML": document("a"), "b.json": object("b"), "README.md": "# Hi", "sub/c.yml": document("c"), ".git/d.yaml": document("d"),
	} {
		g.Expect(os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o750)).To(Succeed())
		g.Expect(os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600)).To(Succeed())
	}
	in, err := Read([]string{dir, filepath.Join(dir, "b.json")}, false, nil)
	g.Expect(namesIn(in), err).To(Equal([]string{"a", "b"}))
	g.Expect(in.Warnings).To(ConsistOf(ContainSubstring("--recursive")))
	in, err = Read([]string{dir}, true, nil)
	g.Expect(namesIn(in), err).To(Equal([]string{"a", "b", "c"}))
}

func TestReadRefusesWhatWouldFillTheMemory(t *testing.T) {
	aliases := func(value string, n int) string {
		return document("a") + "a: &a " + value + "\nb: [" + strings.Repeat("*a,", n) + "]\n"
	}
	long, nested := strings.Repeat("eHh4", 12_000), document("a")+"l0: &l0 [x]\n"
	for i := 1; i < 100; i++ {
		nested += fmt.Sprintf("l%d: &l%[1]d [*l%d, *l%[2]d]\n", i, i-1)
	}
	for reason, text := range map[string]string{
		"a long text":          aliases(long, 15_000),
		"binary":               aliases("!!binary "+long, 15_000),
		"aliases of aliases":   nested,
		"many small documents": strings.Repeat(aliases(long, 100)+"---\n", 10),
		"after JSON":           object("a") + "\n---\n" + aliases(long, 15_000),
		"plain size":           strings.Repeat("#\n", maxSize/2+1),
	} {
		_, err := Read([]string{"-"}, false, strings.NewReader(text))
		NewWithT(t).Expect(err).To(MatchError(MatchRegexp(`over the limit of \d+ MiB`)), reason)
	}
	in, err := Read([]string{"-"}, false, strings.NewReader(aliases(long, 100)))
	NewWithT(t).Expect(namesIn(in), err).To(Equal([]string{"a"}))
}
