package bounded

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/cel-go/cel"
	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/types/known/structpb"
)

func testEnv(t *testing.T) (*Env, Variables) {
	t.Helper()
	g := NewWithT(t)
	env, err := NewEnv(CompileSearch, "xr")
	g.Expect(err).NotTo(HaveOccurred())
	items := make([]any, 2000)
	for i := range items {
		items[i] = map[string]any{"name": fmt.Sprint("zone-", i), "size": i}
	}
	xr, err := structpb.NewStruct(map[string]any{
		"word": "abcdefgh", "text": strings.Repeat("x", mebibyte), "items": items,
		"few": []any{1, 2, 3}, "tags": map[string]any{"a": "1"},
	})
	g.Expect(err).NotTo(HaveOccurred())
	return env, func(name string) (*structpb.Struct, bool) { return xr, name == "xr" }
}

// The meter replaces some of CEL's steps, which must change no result and raise no cost.
func TestMeterAgreesWithPlainCEL(t *testing.T) {
	env, vars := testEnv(t)
	for _, source := range []string{
		`xr.word + "-" + xr.word`,
		`size(xr.text + xr.text)`,
		`size(bytes(xr.text) + b"a")`,
		`xr.few + [4] + xr.few == [1, 2, 3, 4, 1, 2, 3]`,
		`timestamp("2026-01-01T00:00:00Z") + duration("1h") > timestamp(0)`,
		`xr.word + xr.few[0]`,
		`xr.tags + xr.tags`,
		`xr.absent + 1 > 0 || true`,
		`9223372036854775807 + xr.few[0]`,
		`size(xr.items.filter(i, i.size % 2 == 0).map(i, {"n": i.name}))`,
		`xr.items.all(i, xr.few.exists(n, n > 2) && i.size in [i.size])`,
		`xr.items.exists_one(i, i.name.matches("^zone-(1)0$"))`,
		`xr.few.map(a, xr.few.map(b, a * b))[2][1]`,
		`xr.few.all(n, n == 3 ? false : xr.absent)`,
		`xr.tags.all(k, matches(xr.tags[k], "[0-9]"))`,
		`xr.word.matches("(")  || xr.few[0].matches("a") || true`,
		`xr.?absent.or(xr.?word).optMap(w, w + w).orValue("")`,
		`size([?xr.?absent, ?xr.?word]) + size({?"a": xr.?absent}) + size([xr.?word].unwrapOpt())`,
		`google.protobuf.Int64Value{value: 3} + 1`,
	} {
		t.Run(source, func(t *testing.T) {
			g := NewWithT(t)
			tree, issues := env.env.Compile(source)
			g.Expect(issues.Err()).NotTo(HaveOccurred())
			plain, err := env.env.Program(tree, cel.CostLimit(costLimit))
			g.Expect(err).NotTo(HaveOccurred())
			metered, _, err := env.Compile(source)
			g.Expect(err).NotTo(HaveOccurred())

			want, wantDetails, _ := plain.Eval(&activation{vars: vars})
			got, details, _ := metered.program.Eval(&activation{vars: vars, meter: meter{ctx: t.Context()}})
			if _, failed := want.(error); failed {
				g.Expect(got).To(BeAssignableToTypeOf(want))
			} else {
				g.Expect(got).To(Equal(want))
			}
			g.Expect(*details.ActualCost()).To(BeNumerically("<=", *wantDetails.ActualCost()))
		})
	}
}

func allocated(run func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestTooMuchIsRefused(t *testing.T) {
	const built, large = "builds more than the memory limit", "builds a value larger than the memory limit"
	double := func(start, step string) string { return "[" + start + "]" + strings.Repeat(".map(a, "+step+")", 40) }
	env, vars := testEnv(t)

	for name, tc := range map[string]struct{ reason, source, want string }{
		"String": {"CEL charges 1 for + on a value of unknown type.", double("xr.word", "a + a"), built},
		"Bytes":  {"Bytes double as strings do.", double("dyn(bytes(xr.word))", "a + a"), built},
		"Sum":    {"No loop is needed.", "xr.text" + strings.Repeat(" + xr.text", 200), built},
		"Absorbed": {"|| true hides errors, and must not hide this one.", "size(xr.text" + strings.Repeat(" + xr.text", 200) +
			") > 0 || true", built},
		"ManyCopies":   {"Each copy is small, and the loop keeps them all.", `xr.items.map(i, xr.text + i.name)`, built},
		"Conversions":  {"A conversion copies.", `xr.items.map(i, bytes(xr.text))`, built},
		"Errors":       {"An error quotes its value.", `xr.items.exists(i, timestamp(xr.text) > timestamp(0))`, built},
		"List":         {"Joined lists share their halves.", double("xr.few", "a + a"), large},
		"NestedLists":  {"Comparing this would never end.", double("xr.word", "[a, a]"), large},
		"NestedMaps":   {"Maps share values too.", double("xr.word", `{"l": a, "r": a}`), large},
		"Optionals":    {"An optional must not hide its value.", double("xr.word", "optional.of([a, a])"), large},
		"Types":        {"The type doubles too, before anything runs.", double("1", "{a: a}"), large},
		"SharedObject": {"Printing this would copy the object each time.", `[?dyn(xr.few.map(a, xr.few.map(b, xr)))]`, large},
		"WideLiterals": {"CEL charges the same for a list of any length.", `xr.items.map(i, [` + strings.Repeat("0,", 1500) + `0])`, built},
		"Message": {
			"A message copies its fields.", `xr.items.map(i, .google.protobuf.ListValue{values: xr.items})`, "cannot be built",
		},
		"Macros": {"optMap copies its target.", "xr.?word" + strings.Repeat(".optMap(a, a)", 40), "exceeds limit"},
		"OpenLoops": {"Each holds the keys of a map.", strings.Repeat("xr.tags.all(k, ", 17) + "true" + strings.Repeat(")", 17),
			"nest more than 16 deep"},
		"Regexp":    {"Repeats multiply.", `xr.word.matches("(` + strings.Repeat("ab?", 300) + `){1000}")`, "needs more than 4 MiB"},
		"LongMatch": {"A match cannot be interrupted.", `xr.text.matches("x{1000}y")`, "too long for this regular expression"},
		"Cost":      {"CEL's own limit still applies.", `xr.items.all(a, xr.items.all(b, true))`, "cost limit exceeded"},
	} {
		t.Run(name, func(t *testing.T) {
			var err error
			bytes := allocated(func() {
				var p *Program
				if p, _, err = env.Compile(tc.source); err == nil {
					_, err = p.Eval(t.Context(), vars)
				}
			})
			g := NewWithT(t)
			g.Expect(err).To(MatchError(ContainSubstring(tc.want)), tc.reason)
			g.Expect(bytes).To(BeNumerically("<", 256*mebibyte), "garbage included")
		})
	}
}

func TestLoopStopsWithItsContext(t *testing.T) {
	g := NewWithT(t)
	env, vars := testEnv(t)
	p, _, err := env.Compile(`xr.few.all(n, true) || true`)
	g.Expect(err).NotTo(HaveOccurred())
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errors.New("out of time"))
	g.Expect(p.Eval(ctx, vars)).Error().To(Equal(LimitError("out of time")))
}

// The caches trust Size.
func TestSizeCoversWhatIsKept(t *testing.T) {
	type sized interface{ Size() int }
	env, _ := testEnv(t)
	program := func(source string) (sized, error) {
		p, _, err := env.Compile(source)
		return p, err
	}
	pattern := func(source string) (sized, error) { return CompileWhole(source) }
	live := func() int {
		var m runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int(m.HeapAlloc)
	}

	for name, tc := range map[string]struct {
		compile func(string) (sized, error)
		source  string
	}{
		"ShortProgram": {program, `size(xr.few)`},
		"Selections":   {program, "[" + strings.Repeat("xr.a.b,", 500) + "]"},
		"Loops":        {program, "[" + strings.Repeat("xr.map(a,a+a),", 250) + "]"},
		"ShortPattern": {pattern, `zone-.*`},
		"Repeats":      {pattern, `(abc|d?e){1000}`},
		"Classes":      {pattern, strings.Repeat(`\pL`, 50)},
		"OnePass":      {pattern, `\pL{900}`},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			// The first compilation fills the parser's own tables.
			first, err := tc.compile(tc.source)
			g.Expect(err).NotTo(HaveOccurred())
			kept := make([]sized, 10)
			before := live()
			for i := range kept {
				kept[i], _ = tc.compile(tc.source)
			}
			each := (live() - before) / len(kept)
			runtime.KeepAlive(kept)
			g.Expect(each).To(BeNumerically("<=", first.Size()))
		})
	}
}

func TestRewrittenRegexpMatchesTheSame(t *testing.T) {
	g := NewWithT(t)
	for _, source := range []string{
		`a|b`, `(a|b)c`, `(ab)+`, `(a*)?b`, `(?i)(A)B`, `^(?P<n>a)$`, `\Qa|b`, `\pL{2}|c`, `(?i)^\pL{1,9}$`, `()`,
	} {
		search, err := CompileSearch(source)
		g.Expect(err).NotTo(HaveOccurred())
		whole, err := CompileWhole(source)
		g.Expect(err).NotTo(HaveOccurred())
		plain := regexp.MustCompile(source)
		plain.Longest()
		for _, s := range []string{"", "a", "b", "ac", "abab", "abb", "AB", "a|b", "1c"} {
			g.Expect(search.Match(s)).To(Equal(plain.MatchString(s)), "%s in %q", source, s)
			g.Expect(whole.Match(s)).To(Equal(plain.MatchString(s) && plain.FindString(s) == s), "%s as %q", source, s)
		}
	}
}
