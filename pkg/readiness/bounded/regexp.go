// Package bounded compiles and runs regular expressions and CEL within a fixed
// amount of memory.
//
// A limit on the length of the source is not enough for either. A few bytes of
// a regular expression can repeat a thousand times, and CEL's cost limit counts
// steps, one of which can double a value.
package bounded

import (
	"fmt"
	"regexp"
	"regexp/syntax"
)

const mebibyte = 1 << 20

// A LimitError says that a pattern or an expression asks for too much.
type LimitError string

func (e LimitError) Error() string { return string(e) }

const (
	maxRegexpSize = 4 * mebibyte

	// maxMatchSteps bounds one match, which nothing can interrupt.
	maxMatchSteps = 50_000_000

	// These estimate the memory of a compiled regular expression, from above.
	regexpBytes      = 2048
	instructionBytes = 160
	runeBytes        = 24
	onePassRuneBytes = 16
	maxOnePassBytes  = 64 << 10
)

// A Regexp is a compiled regular expression of a known size.
type Regexp struct {
	compiled     *regexp.Regexp
	instructions int
	size         int
}

// CompileWhole compiles an RE2 expression that must match a whole string.
func CompileWhole(source string) (*Regexp, error) { return compileRegexp(source, `^(?:`, `)$`) }

// CompileSearch compiles an RE2 expression that may match anywhere in a string.
func CompileSearch(source string) (*Regexp, error) { return compileRegexp(source, "", "") }

// compileRegexp parses before it anchors, so that "a)|(b" cannot slip out of
// the anchors and errors quote what the user wrote.
func compileRegexp(source, before, after string) (*Regexp, error) {
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	instructions, runes := measureRegexp(parsed)
	size := regexpBytes + instructions*instructionBytes + runes*runeBytes
	if size > maxRegexpSize {
		return nil, LimitError(fmt.Sprintf("the regular expression needs more than %d MiB: use fewer or smaller repeats and classes",
			maxRegexpSize/mebibyte))
	}

	if before != "" || parsed.MaxCap() > 0 {
		source = before + withoutCaptures(parsed).String() + after
	}
	// Go builds a faster matcher for an expression that starts with ^, and may
	// copy every rune into every instruction of it. An empty group prevents that.
	if onePass := instructions * runes * onePassRuneBytes; onePass <= maxOnePassBytes {
		size += onePass
	} else {
		source = "()" + source
	}
	compiled, err := regexp.Compile(source)
	if err != nil {
		return nil, err
	}
	return &Regexp{compiled: compiled, instructions: instructions, size: size}, nil
}

// measureRegexp counts what re compiles to. Repeats copy instructions and share runes.
func measureRegexp(re *syntax.Regexp) (instructions, runes int) {
	for _, sub := range re.Sub {
		i, r := measureRegexp(sub)
		instructions, runes = instructions+i, runes+r
	}
	switch re.Op {
	case syntax.OpLiteral:
		instructions = len(re.Rune)
	case syntax.OpRepeat:
		instructions = (instructions + 1) * max(re.Min, re.Max, 1)
	case syntax.OpAlternate:
		instructions += len(re.Sub)
	default:
		instructions++
	}
	return instructions, runes + len(re.Rune)
}

// withoutCaptures matters because each thread of a match has room for every group.
func withoutCaptures(re *syntax.Regexp) *syntax.Regexp {
	if re.Op == syntax.OpCapture {
		return withoutCaptures(re.Sub[0])
	}
	for i, sub := range re.Sub {
		re.Sub[i] = withoutCaptures(sub)
	}
	return re
}

// Size estimates the bytes that r keeps.
func (r *Regexp) Size() int { return r.size }

// Match reports whether s matches.
func (r *Regexp) Match(s string) (bool, error) {
	if len(s)*r.instructions > maxMatchSteps {
		return false, LimitError(fmt.Sprintf("a string of %d bytes is too long for this regular expression", len(s)))
	}
	return r.compiled.MatchString(s), nil
}
