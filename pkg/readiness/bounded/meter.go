package bounded

import (
	"context"
	"fmt"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"
	"google.golang.org/protobuf/types/known/structpb"
)

const (
	// maxBuilt bounds all that one evaluation builds, whether it keeps it or not.
	maxBuilt = 16 * mebibyte

	// maxValueSize bounds one value with its shared parts written out. A list
	// that holds another twice takes little memory, until it is compared or printed.
	maxValueSize = 8 * mebibyte

	// Measuring a value takes time, so this fraction of its size counts as built.
	measuringShare = 16

	valueBytes    = 16
	elementBytes  = 2 * valueBytes // The value, and its place in a list or a map.
	mapEntryBytes = 64

	// Errors up to this length quote no large value, and the cost limit bounds their number.
	shortErrorBytes = 256
)

// A meter counts the memory of one evaluation, and stops it at a limit.
type meter struct {
	ctx   context.Context
	built int
}

// stop panics, as CEL's own cost limit does, because `|| true` would absorb an
// error value. The program recovers, and returns the message as an error.
func stop(message string) {
	panic(interpreter.EvalCancelledError{Cause: interpreter.CostLimitExceeded, Message: message})
}

func (m *meter) checkDeadline() {
	if m.ctx.Err() != nil {
		stop(context.Cause(m.ctx).Error())
	}
}

func (m *meter) build(bytes int) {
	if m.built += bytes; m.built > maxBuilt {
		stop(fmt.Sprintf("it builds more than the memory limit of %d MiB", maxBuilt/mebibyte))
	}
}

// buildError counts an error that quotes a value, as a failed conversion does.
func (m *meter) buildError(err *types.Err) {
	if n := len(err.Error()); n > shortErrorBytes {
		m.build(n)
	}
}

// measure stops the evaluation if v is too large.
func (m *meter) measure(v ref.Val) {
	m.checkDeadline()
	var s valueSize
	s.add(v)
	m.build(int(s) / measuringShare)
}

// A valueSize adds up a value, and stops the evaluation as soon as it is too large.
type valueSize int

func (s *valueSize) grow(bytes int) {
	if *s += valueSize(bytes); *s > maxValueSize {
		stop(fmt.Sprintf("it builds a value larger than the memory limit of %d MiB", maxValueSize/mebibyte))
	}
}

func (s *valueSize) add(v ref.Val) {
	s.grow(elementBytes + textLength(v))
	switch v := v.(type) {
	case *types.Optional:
		if v.HasValue() {
			s.add(v.GetValue())
		}
	case traits.Lister:
		for i := range types.Int(length(v)) {
			s.add(v.Get(i))
		}
	case traits.Mapper:
		if object, ok := v.Value().(*structpb.Struct); ok {
			s.addObject(object)
			return
		}
		for keys := v.Iterator(); keys.HasNext() == types.True; {
			key := keys.Next()
			s.add(key)
			s.add(v.Get(key))
		}
	}
}

func (s *valueSize) addObject(object *structpb.Struct) {
	for key, v := range object.GetFields() {
		s.grow(len(key))
		s.addJSON(v)
	}
}

func (s *valueSize) addJSON(v *structpb.Value) {
	s.grow(valueBytes + len(v.GetStringValue()))
	s.addObject(v.GetStructValue())
	for _, element := range v.GetListValue().GetValues() {
		s.addJSON(element)
	}
}

// textLength is the number of bytes in a string or bytes, and 0 for other types.
func textLength(v ref.Val) int {
	switch v := v.(type) {
	case types.String:
		return len(v)
	case types.Bytes:
		return len(v)
	}
	return 0
}

func length(v traits.Sizer) int {
	n, _ := v.Size().(types.Int)
	return int(n)
}
