package awssim

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"unicode/utf8"
)

// An apiError is an error reply. Handlers return it as its own type, so that
// cmp.Or picks the first failure of a list of checks.
type apiError struct {
	code    string
	message string
	status  int
}

// statuses has the codes that do not come with 400.
var statuses = map[string]int{
	"AuthFailure":                http.StatusUnauthorized,
	"AccessDenied":               http.StatusForbidden,
	"ExpiredToken":               http.StatusForbidden,
	"InvalidClientTokenId":       http.StatusForbidden,
	"MissingAuthenticationToken": http.StatusForbidden,
	"UnauthorizedOperation":      http.StatusForbidden,
	"DryRunOperation":            http.StatusPreconditionFailed,
	"InternalError":              http.StatusInternalServerError,
	"InternalFailure":            http.StatusInternalServerError,
	"ResourceContention":         http.StatusInternalServerError,
	"ServiceLinkedRoleFailure":   http.StatusInternalServerError,
	"RequestLimitExceeded":       http.StatusServiceUnavailable,
	"ServiceUnavailable":         http.StatusServiceUnavailable,
}

func (e *apiError) httpStatus() int {
	return cmp.Or(e.status, statuses[e.code], http.StatusBadRequest)
}

func refuse(code, format string, args ...any) *apiError {
	return &apiError{code: code, message: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) *apiError {
	return refuse("ValidationError", format, args...)
}

func invalidIf(condition bool, format string, args ...any) *apiError {
	if !condition {
		return nil
	}
	return invalid(format, args...)
}

func checkQuota(what string, count, limit int) *apiError {
	if count <= limit {
		return nil
	}
	return refuse("LimitExceeded", "The limit of %d %s would be exceeded.", limit, what)
}

// constraint words an error as AWS's model validation does.
func constraint(member, format string, args ...any) *apiError {
	return invalid("1 validation error detected: Value at '%s' failed to satisfy constraint: Member must %s", member,
		fmt.Sprintf(format, args...))
}

func checkRequired(member string, present bool) *apiError {
	if present {
		return nil
	}
	return constraint(member, "not be null")
}

func checkLength(member string, s *string, lowest, highest int) *apiError {
	switch {
	case s == nil:
		return nil
	case utf8.RuneCountInString(*s) < lowest:
		return constraint(member, "have length greater than or equal to %d", lowest)
	}
	return checkCount(member, utf8.RuneCountInString(*s), highest)
}

func checkName(member string, s *string) *apiError {
	return cmp.Or(checkRequired(member, s != nil), checkLength(member, s, 1, 255))
}

func checkCount(member string, count, highest int) *apiError {
	if count <= highest {
		return nil
	}
	return constraint(member, "have length less than or equal to %d", highest)
}

func checkAtLeast(member string, n *int32, lowest int32) *apiError {
	if n == nil || *n >= lowest {
		return nil
	}
	return constraint(member, "have value greater than or equal to %d", lowest)
}

func checkRange(member string, n *int32, lowest, highest int32) *apiError {
	if n != nil && *n > highest {
		return constraint(member, "have value less than or equal to %d", highest)
	}
	return checkAtLeast(member, n, lowest)
}

func checkOneOf(member string, s *string, allowed ...string) *apiError {
	if s == nil {
		return nil
	}
	return checkAllOf(member, []string{*s}, allowed)
}

func checkAllOf(member string, list, allowed []string) *apiError {
	for _, s := range list {
		if !slices.Contains(allowed, s) {
			return invalid("'%s' is not a valid value for %s. Valid values are: %v", s, member, allowed)
		}
	}
	return nil
}
