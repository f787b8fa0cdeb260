package plan

import (
	"context"
	"errors"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestAnErrorsTypeSaysWhetherItPasses(t *testing.T) {
	refusal, wait := errors.New("Throttling: only a text"), Passing(errors.New("AccessDenied: only a text"))
	for name, tc := range map[string]struct {
		err  error
		want bool
	}{
		"an error with no type needs a person": {refusal, false},
		"a wrapped one keeps its type":         {fmt.Errorf("cannot: %w", wait), true},
		"a list passes if all of it does":      {Join(wait, fmt.Errorf("also: %w", wait)), true},
		"a wait does not hide a refusal":       {fmt.Errorf("cannot: %w", Join(wait, refusal)), false},
		"a conflict in Kubernetes passes":      {kerrors.NewConflict(schema.GroupResource{}, "g", refusal), true},
		"a missing right there does not":       {kerrors.NewForbidden(schema.GroupResource{}, "g", refusal), false},
		"a deadline passes":                    {fmt.Errorf("cannot: %w", context.DeadlineExceeded), true},
	} {
		NewWithT(t).Expect(Passes(tc.err)).To(Equal(tc.want), name)
	}
}
