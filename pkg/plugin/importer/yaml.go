package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	goyaml "go.yaml.in/yaml/v2"
	"sigs.k8s.io/yaml"
)

// WriteYAML writes the manifests as one stream, templates first.
func (r Result) WriteYAML(w io.Writer) error {
	var documents [][]byte
	var err error
	if documents, err = appendYAML(documents, r.Templates); err != nil {
		return err
	}
	if documents, err = appendYAML(documents, r.Groups); err != nil {
		return err
	}
	// Each starts with a separator, so that the output of several imports can be joined.
	_, err = w.Write(bytes.Join(slices.Insert(documents, 0, nil), []byte("---\n")))
	return err
}

// appendYAML keeps fields in the API's order, which reads better than the alphabet's.
func appendYAML[T any](documents [][]byte, resources []*T) ([][]byte, error) {
	for _, resource := range resources {
		encoded, err := json.MarshalIndent(resource, "", "  ")
		if err != nil {
			return nil, fmt.Errorf("cannot encode a manifest: %w", err)
		}
		decoder := json.NewDecoder(bytes.NewReader(encoded))
		decoder.UseNumber()
		fields, _ := ordered(decoder).(goyaml.MapSlice)
		if i := slices.IndexFunc(fields, func(f goyaml.MapItem) bool { return f.Key == "apiVersion" }); i > 0 {
			fields[0], fields[i] = fields[i], fields[0] // Go has the kind first, and people do not.
		}
		document, err := goyaml.Marshal(fields)

		// The YAML library writes a few texts in a form that it cannot read. JSON is YAML too.
		// It is read back as kubectl does, because yaml.Unmarshal misreads the fields of an embedded struct.
		var want, got T
		read, readErr := yaml.YAMLToJSON(document)
		if errors.Join(err, readErr, json.Unmarshal(encoded, &want), json.Unmarshal(read, &got)) != nil || !reflect.DeepEqual(want, got) {
			document = []byte("# JSON, because YAML would change one of its texts.\n" + escapeControls(string(encoded)) + "\n")
		}
		documents = append(documents, document)
	}
	return documents, nil
}

// ordered decodes the next value of valid JSON, and keeps the order of its fields.
func ordered(d *json.Decoder) any {
	token, _ := d.Token()
	switch token {
	case json.Delim('{'):
		fields := goyaml.MapSlice{}
		for d.More() {
			fields = append(fields, goyaml.MapItem{Key: ordered(d), Value: ordered(d)})
		}
		_, _ = d.Token()
		return fields
	case json.Delim('['):
		var entries []any
		for d.More() {
			entries = append(entries, ordered(d))
		}
		_, _ = d.Token()
		return entries
	}
	return token
}

// escapeControls escapes the characters that JSON allows in a string and YAML does not.
func escapeControls(encoded string) string {
	var b strings.Builder
	for _, r := range encoded {
		if r != '\n' && !unicode.IsGraphic(r) && utf16.RuneLen(r) == 1 {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
