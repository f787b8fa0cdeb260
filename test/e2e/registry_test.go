//go:build e2e

package e2e

import (
	"archive/tar"
	"bytes"
	"crypto/x509"
	"debug/elf"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

const (
	version = "v0.0.0-e2e"

	providerPackage   = "provider-aws-autoscaling"
	readinessPackage  = "function-readiness"
	templatingPackage = "function-go-templating"
)

// A registry is the host and folder of a local registry that holds the packages.
type registry string

func publish(t *testing.T) registry {
	t.Helper()
	address := freeAddress(t)
	p := start(t, nil, tool("crane"), "registry", "serve", "--address", address)
	expect(t).Expect(p.WaitForHTTP(t.Context(), "http://"+address+"/v2/")).To(Succeed())

	r := registry(address + "/e2e")
	run(t, "make", "publish", "REGISTRY="+string(r), "VERSION="+version, "ARCHS="+runtime.GOARCH, "OUTPUT="+t.TempDir())
	run(t, tool("crossplane"), "xpkg", "push", "-f", ".cache/e2e/"+templatingPackage+".xpkg", r.reference(templatingPackage))
	return r
}

func (r registry) reference(pkg string) string { return string(r) + "/" + pkg + ":" + version }

var packageField = regexp.MustCompile(`(?m)^(\s*package: )\S+/([a-z-]+):\S+$`)

// localize returns manifests whose packages come from r, with no other change.
func (r registry) localize(t *testing.T, patterns ...string) string {
	t.Helper()
	text := packageField.ReplaceAllString(read(t, patterns...), "${1}"+r.reference("${2}"))
	expect(t).Expect(strings.Count(text, "package: ")).To(Equal(strings.Count(text, "package: "+string(r))), "every package must be local")
	return text
}

// read joins the YAML files that match the patterns, from the repository's root.
func read(t *testing.T, patterns ...string) string {
	t.Helper()
	g := expect(t)
	var documents []string
	for _, pattern := range patterns {
		files, err := filepath.Glob(filepath.Join(stack.Root(), pattern))
		g.Expect(files, err).NotTo(BeEmpty(), pattern)
		for _, file := range files {
			data, err := os.ReadFile(file)
			g.Expect(err).NotTo(HaveOccurred())
			documents = append(documents, string(data))
		}
	}
	return strings.Join(documents, "---\n")
}

// An image is what a container runtime would see.
type image struct {
	OS           string
	Architecture string
	Config       struct {
		User       string
		Entrypoint []string
	}

	// entrypoint is the path of a copy of the image's program.
	entrypoint string
	caRoots    []byte
}

func pull(t *testing.T, reference string) image {
	t.Helper()
	g := expect(t)
	var img image
	g.Expect(json.Unmarshal(run(t, tool("crane"), "config", reference), &img)).To(Succeed())
	g.Expect(img.Config.Entrypoint).To(HaveLen(1))

	files := tar.NewReader(bytes.NewReader(run(t, tool("crane"), "export", reference, "-")))
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		g.Expect(err).NotTo(HaveOccurred())
		content, err := io.ReadAll(files)
		g.Expect(err).NotTo(HaveOccurred())

		switch path.Join("/", header.Name) {
		case img.Config.Entrypoint[0]:
			g.Expect(header.Mode&0o005).To(BeEquivalentTo(0o005), "any user can run the program")
			img.entrypoint = filepath.Join(t.TempDir(), path.Base(header.Name))
			g.Expect(os.WriteFile(img.entrypoint, content, 0o700)).To(Succeed())
		case "/etc/ssl/certs/ca-certificates.crt":
			img.caRoots = content
		}
	}
	g.Expect(img.entrypoint).NotTo(BeEmpty(), "%s does not hold its entrypoint", reference)
	return img
}

func testImages(t *testing.T, r registry) {
	for _, pkg := range []string{providerPackage, readinessPackage} {
		t.Run(pkg, func(t *testing.T) {
			g := expect(t)
			img := pull(t, r.reference(pkg))

			g.Expect(img.OS + "/" + img.Architecture).To(Equal("linux/" + runtime.GOARCH))
			g.Expect(img.Config.User).To(MatchRegexp(`^[1-9]\d*(:\d+)?$`), "the user is a number, and not root")
			g.Expect(x509.NewCertPool().AppendCertsFromPEM(img.caRoots)).To(BeTrue(), "the image has CA roots")
			g.Expect(string(run(t, img.entrypoint, "--version"))).To(ContainSubstring(version))

			program, err := elf.Open(img.entrypoint)
			g.Expect(err).NotTo(HaveOccurred())
			defer program.Close()
			g.Expect(program.Progs).NotTo(ContainElement(HaveField("Type", elf.PT_INTERP)), "the program is static")
		})
	}
}
