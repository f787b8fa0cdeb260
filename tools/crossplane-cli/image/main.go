// Command image makes a runtime image from one static binary, without Docker.
// The image holds the binary and CA roots, and runs as a user other than root.
// The same binary always gives the same image.
package main

import (
	"archive/tar"
	"bytes"
	"encoding/pem"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// A number, because Kubernetes cannot check runAsNonRoot against a name.
const user = "65532:65532"

func main() {
	binary := flag.String("binary", "", "static Linux binary to run")
	arch := flag.String("arch", "", "the binary's GOARCH")
	version := flag.String("version", "", "version to label the image with")
	output := flag.String("output", "", "image tarball to write")
	flag.Parse()

	log.SetFlags(0)
	if err := write(*binary, *arch, *version, *output); err != nil {
		log.Fatal("image: ", err)
	}
}

func write(binary, arch, version, output string) error {
	if binary == "" || arch == "" || version == "" || output == "" {
		return errors.New("-binary, -arch, -version and -output are required")
	}
	program, err := os.ReadFile(binary)
	if err != nil {
		return fmt.Errorf("cannot read binary: %w", err)
	}
	base := filepath.Base(binary)
	layer, err := layerOf(
		file{name: "etc/", mode: 0o755},
		file{name: "etc/ssl/", mode: 0o755},
		file{name: "etc/ssl/certs/", mode: 0o755},
		file{name: "etc/ssl/certs/ca-certificates.crt", mode: 0o644, content: roots()},
		file{name: base, mode: 0o755, content: program},
	)
	if err != nil {
		return fmt.Errorf("cannot make layer: %w", err)
	}

	img, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS:           "linux",
		Architecture: arch,
		RootFS:       v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/" + base},
			User:       user,
			Labels:     map[string]string{"org.opencontainers.image.version": version},
		},
	})
	if err != nil {
		return fmt.Errorf("cannot configure image: %w", err)
	}
	if img, err = mutate.AppendLayers(img, layer); err != nil {
		return fmt.Errorf("cannot add layer: %w", err)
	}
	if err := tarball.WriteToFile(output, name.MustParseReference("runtime"), img); err != nil {
		return fmt.Errorf("cannot write image: %w", err)
	}
	return nil
}

// roots returns Mozilla's CA roots, but for those it trusts only on conditions
// that PEM cannot express.
func roots() []byte {
	var out []byte
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			out = append(out, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return out
}

// A file is a directory if its name ends in a slash.
type file struct {
	name    string
	mode    int64
	content []byte
}

func layerOf(files ...file) (v1.Layer, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, f := range files {
		if err := w.WriteHeader(&tar.Header{Name: f.name, Mode: f.mode, Size: int64(len(f.content))}); err != nil {
			return nil, err
		}
		if _, err := w.Write(f.content); err != nil {
			return nil, err
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithCompressedCaching)
}
