package manifests

import (
	"bufio"
	"bytes"
	"fmt"

	goyaml "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/yaml"
)

const (
	// maxSize bounds the whole input, and maxAliased what its YAML aliases may add to that.
	maxSize, maxAliased = 64 << 20, 16 << 20
	// nodeSize is what a YAML node counts for beside its text.
	nodeSize = 16
)

// countAliases measures each alias without expanding it. A short file can otherwise fill the memory.
func (in *Input) countAliases(name string, text []byte) error {
	documents := yaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text)))
	for document, err := documents.Read(); err == nil; document, err = documents.Read() {
		var root goyaml.Node
		if goyaml.Unmarshal(document, &root) != nil {
			continue // The decoder reports that, unless it is a stream of JSON.
		}
		if in.measure(&root, map[*goyaml.Node]int{}); in.aliased > maxAliased {
			return fmt.Errorf("%s: its YAML aliases expand to over the limit of %d MiB; use fewer of them, or shorter values",
				name, maxAliased>>20)
		}
	}
	return nil
}

// measure returns a node's expanded size. anchors holds those of the nodes that an alias can name.
func (in *Input) measure(n *goyaml.Node, anchors map[*goyaml.Node]int) int {
	if in.aliased > maxAliased {
		return 0
	}
	if n.Alias != nil {
		in.aliased += anchors[n.Alias]
		return anchors[n.Alias]
	}
	size := nodeSize + len(n.Value)
	for _, inner := range n.Content {
		size += in.measure(inner, anchors)
	}
	if n.Anchor != "" {
		anchors[n] = size
	}
	return size
}
