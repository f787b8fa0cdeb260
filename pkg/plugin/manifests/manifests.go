// Package manifests reads Kubernetes manifests from files, folders and standard input.
package manifests

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// An Object is one manifest.
type Object struct {
	*unstructured.Unstructured

	// Source names the file and the document, for messages.
	Source string
}

// Input is all that was read.
type Input struct {
	Objects []Object

	// Warnings name what was skipped.
	Warnings []string

	// size counts the bytes that were read, and aliased those that YAML aliases add.
	size, aliased int
}

// Read reads files and folders, and stdin for the path "-". As in kubectl, a folder gives
// its YAML and JSON files, and those of its subfolders only if recursive.
func Read(paths []string, recursive bool, stdin io.Reader) (Input, error) {
	var in Input
	seen := map[string]bool{}
	for _, path := range paths {
		files, err := in.expand(path, recursive)
		if err != nil {
			return in, err
		}
		for _, file := range files {
			if !seen[filepath.Clean(file)] {
				seen[filepath.Clean(file)] = true
				if err := in.readFile(file, stdin); err != nil {
					return in, err
				}
			}
		}
	}
	if len(in.Objects) == 0 {
		return in, fmt.Errorf("%s: no manifest found; %s", strings.Join(paths, ", "),
			strings.Join(append(in.Warnings, "give -f a file or folder of YAML or JSON, or - for a command's output"), "; "))
	}
	return in, nil
}

func (in *Input) expand(path string, recursive bool) (files []string, err error) {
	if path == "-" {
		return []string{path}, nil
	}
	if info, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	} else if !info.IsDir() {
		return []string{path}, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := strings.HasPrefix(filepath.Base(name), "."); {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (hidden || !recursive):
			if !hidden {
				in.Warnings = append(in.Warnings, fmt.Sprintf("the folder %s is not read without --recursive", filepath.Join(path, name)))
			}
			return fs.SkipDir
		case !entry.IsDir() && !hidden && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read the folder %s: %w", path, err)
	}
	return files, nil
}

func (in *Input) readFile(name string, stdin io.Reader) error {
	if name == "-" {
		return in.decode("standard input", stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
	}
	defer file.Close()
	return in.decode(name, file)
}

func (in *Input) decode(name string, r io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), int64(maxSize-in.size+1)))
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", name, err)
	}
	if in.size += len(text); in.size > maxSize {
		return fmt.Errorf("%s: the input is over the limit of %d MiB; plan it in parts", name, maxSize>>20)
	}
	// Files that were joined keep their byte-order marks.
	text = bytes.ReplaceAll(text, []byte("\n\ufeff"), []byte("\n"))

	if err := in.countAliases(name, text); err != nil {
		return err
	}
	decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(text), 4096)
	for n := 1; ; n++ {
		source := fmt.Sprintf("%s, document %d", name, n)
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %s", source, withoutValues(err))
		}
		if len(raw) == 0 {
			continue
		}
		var document any
		if err := kjson.Unmarshal(raw, &document); err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
		if err := in.add(source, document); err != nil {
			return err
		}
	}
}

// withoutValues cuts a parser's error where it begins to quote the document, which may be a Secret.
func withoutValues(err error) string {
	text := strings.TrimPrefix(err.Error(), "error converting YAML to JSON: ")
	for _, quoting := range []string{"invalid map key", "unsupported map key"} {
		if strings.Contains(text, quoting) {
			return "a key is not text; if this is a template, render it first"
		}
	}
	text, _, _ = strings.Cut(text, "`")
	return text
}

// add takes a manifest, a List, or an array of either.
func (in *Input) add(source string, document any) error {
	switch document := document.(type) {
	case nil:
		return nil
	case []any:
		for i, item := range document {
			if err := in.add(fmt.Sprintf("%s, item %d", source, i+1), item); err != nil {
				return err
			}
		}
		return nil
	case map[string]any:
		return in.addObject(source, &unstructured.Unstructured{Object: document})
	default:
		return fmt.Errorf("%s: this is plain text, not a manifest with apiVersion and kind", source)
	}
}

func (in *Input) addObject(source string, u *unstructured.Unstructured) error {
	items, hasItems := u.Object["items"]
	_, hasSpec := u.Object["spec"]
	ours := strings.HasPrefix(u.GetAPIVersion(), v1beta1.Group)
	switch {
	case hasItems && strings.HasSuffix(u.GetKind(), "List"):
		return in.add(source, items)
	case u.GetAPIVersion() != "" && u.GetKind() != "":
		in.Objects = append(in.Objects, Object{Unstructured: u, Source: source})
	case hasSpec || ours || u.GetKind() == v1beta1.AutoScalingGroupKind || u.GetKind() == v1beta1.LaunchTemplateKind:
		return fmt.Errorf("%s: a manifest needs both apiVersion and kind", source)
	default:
		in.Warnings = append(in.Warnings, source+" is skipped: it has no apiVersion and kind")
	}
	return nil
}
