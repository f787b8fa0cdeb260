// Command apidocs writes the API reference from the generated CRDs.
package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

const header = `<!-- Generated from the CRDs by "make generate". Do not edit. -->

# API reference

Required fields are **bold**. ` + "`spec.initProvider`" + ` has the fields of ` + "`spec.forProvider`" + ` that describe
the AWS resource, so it is not repeated, and an object that occurs twice is listed once.
`

func main() {
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "apidocs:", err)
		os.Exit(1)
	}
}

func run(output string, folders []string) error {
	page := &page{seen: map[string]string{}}
	page.WriteString(header)
	for _, folder := range folders {
		files, err := filepath.Glob(filepath.Join(folder, "*.yaml"))
		if err != nil {
			return err
		}
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			var crd extv1.CustomResourceDefinition
			if err := yaml.Unmarshal(data, &crd); err != nil {
				return fmt.Errorf("cannot read %s: %w", file, err)
			}
			page.kind(crd)
		}
	}
	return os.WriteFile(output, []byte(page.String()), 0o644)
}

type page struct {
	strings.Builder

	// seen maps each object's shape to where it was first listed.
	seen map[string]string
}

func (p *page) kind(crd extv1.CustomResourceDefinition) {
	version := crd.Spec.Versions[0]
	s := *version.Schema.OpenAPIV3Schema
	fmt.Fprintf(p, "\n## %s\n\n`%s/%s`. %s\n\n| Field | Type | Description |\n|---|---|---|\n", crd.Spec.Names.Kind, crd.Spec.Group,
		version.Name, oneLine(s.Description))
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		delete(s.Properties, name)
	}
	p.fields(crd.Spec.Names.Kind, "", s)
}

func (p *page) fields(kind, prefix string, parent extv1.JSONSchemaProps) {
	for _, name := range slices.Sorted(maps.Keys(parent.Properties)) {
		field := parent.Properties[name]
		path, inner := prefix+name, field
		shown := "`" + path + "`"
		if slices.Contains(parent.Required, name) {
			shown = "**" + shown + "**"
		}
		if field.Items != nil {
			path, inner = path+"[]", *field.Items.Schema
		}

		text, descend := oneLine(field.Description), path != "spec.initProvider" && len(inner.Properties) > 0
		if descend {
			shape, _ := yaml.Marshal(inner.Properties) // It was decoded from YAML.
			shape = regexp.MustCompile(`(?m)^ *nullable: true\n`).ReplaceAll(shape, nil)
			if first, ok := p.seen[string(shape)]; ok {
				text, descend = text+" Its fields are those of "+first+".", false
			} else {
				p.seen[string(shape)] = kind + "'s `" + path + "`"
			}
		}
		fmt.Fprintf(p, "| %s | %s | %s |\n", shown, typeOf(field), text)
		if descend {
			p.fields(kind, path+".", inner)
		}
	}
}

// typeOf words a field's type with its limits.
func typeOf(s extv1.JSONSchemaProps) string {
	text := cmp.Or(s.Type, "number or string")
	switch {
	case len(s.Enum) > 0:
		values := make([]string, len(s.Enum))
		for i, v := range s.Enum {
			values[i] = "`" + strings.Trim(string(v.Raw), `"`) + "`"
		}
		return strings.Join(values, ", ")
	case s.Items != nil:
		return "list" + limit(s.MaxItems) + " of " + typeOf(*s.Items.Schema)
	case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		return "map" + limit(s.MaxProperties) + " of " + typeOf(*s.AdditionalProperties.Schema)
	case s.Format == "date-time":
		return "time"
	}
	if s.Minimum != nil && *s.Minimum > math.MinInt32 {
		text += fmt.Sprintf(" from %.0f", *s.Minimum)
	}
	if s.Maximum != nil && *s.Maximum < math.MaxInt32 {
		text += fmt.Sprintf(" to %.0f", *s.Maximum)
	}
	return text + limit(s.MaxLength)
}

func limit(n *int64) string {
	if n == nil {
		return ""
	}
	return fmt.Sprintf(" (≤%d)", *n)
}

func oneLine(text string) string {
	return strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`).Replace(strings.Join(strings.Fields(text), " "))
}
