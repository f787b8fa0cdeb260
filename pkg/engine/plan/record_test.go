package plan

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// Users store this annotation, so every later release must read this text whole.
const storedV1 = `{"v":1,"name":"workers","named":true,"owned":true,"creating":true,"fields":["maxSize","minSize"],"keys":{"tags":["a",` +
	`"b"]},"launch":"0011",` +
	`"refresh":{"target":"2233","state":"Started","id":"r-2","at":1700000000,"after":"r-1","request":"4455","byName":true,` +
	`"retry":"again","mixed":true},` +
	`"newest":{"number":3,"at":1700000001}}`

func TestStoredRecordOpensWhole(t *testing.T) {
	g := NewWithT(t)
	r, err := ParseRecord(storedV1)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(r.String()).To(MatchJSON(storedV1))
	g.Expect(r.Has(Key{List: "tags", Name: "b"})).To(BeTrue())
	g.Expect(r.Has(Key{Name: "b"})).To(BeFalse())
}

func TestUnreadableRecordsAreEmpty(t *testing.T) {
	for text, says := range map[string]string{
		`{"v":2,"fields":{"new":"shape"}}`: "version 2", // A newer format need not decode.
		`{"fields":["maxSize"]}`:           "not a version 1",
		`{"v":1,"fields":["a"],"keys":3}`:  "not a version 1", // Half a record must not be used.
		`null`:                             "not a version 1",
		`{"v":1`:                           "not a version 1",
	} {
		r, err := ParseRecord(text)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(says)), text)
		NewWithT(t).Expect(r).To(BeZero(), text)
	}
}

func FuzzParseRecord(f *testing.F) {
	f.Add(storedV1)
	f.Add(`{"v":1,"keys":{"":["x"],"tags":[]},"fields":["b","a","a"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := ParseRecord(text)
		if err != nil {
			return
		}
		g, before := NewWithT(t), r.String()
		again, err := ParseRecord(before)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(again.String()).To(Equal(before))

		key, clone := Key{List: "tags", Name: "a"}, r.Clone()
		clone.Add(key)
		g.Expect(clone.Has(key)).To(BeTrue())
		clone.Remove(key)
		g.Expect(clone.Has(key)).To(BeFalse())
		g.Expect(r.String()).To(Equal(before), "editing a clone changed the original")
	})
}

func TestOwnerFitsInATag(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Owner("team-a", "workers")).To(Equal("team-a/workers"))

	// The longest names differ only past the cut.
	namespace, name := strings.Repeat("n", 63), strings.Repeat("x", 252)
	g.Expect(Owner(namespace, name+"a")).To(And(HaveLen(256), Not(Equal(Owner(namespace, name+"b")))))
}
