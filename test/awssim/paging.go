package awssim

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// pageSizes are an operation's default and largest page.
type pageSizes struct{ usual, largest int }

var (
	standardPages = pageSizes{50, 100}
	instancePages = pageSizes{50, 50}
	ec2Pages      = pageSizes{200, 200}
	ec2TagPages   = pageSizes{1000, 1000}
)

// paginate cuts the requested page out of items, which are sorted by key. A
// token holds the last key served, so it survives changes between pages.
func paginate[T any](q *request, sizes pageSizes, items []T, key func(T) string) ([]T, *string, *apiError) {
	param, code := "MaxRecords", "ValidationError"
	if q.call.Service == ServiceEC2 {
		param, code = "MaxResults", "InvalidParameterValue"
	}
	size := sizes.usual
	if asked, err := strconv.Atoi(q.call.Params.Get(param)); err == nil {
		size = asked
	}
	if size < 1 || size > sizes.largest {
		return nil, nil, refuse(code, "%s must be between 1 and %d.", param, sizes.largest)
	}
	if limit := q.sim.opts.MaxPageSize; limit > 0 {
		size = min(size, limit)
	}

	prefix := q.call.Operation + ":"
	token := q.call.Params.Get("NextToken")
	if token != "" {
		decoded, err := base64.StdEncoding.DecodeString(token)
		last, ok := strings.CutPrefix(string(decoded), prefix)
		if err != nil || !ok {
			return nil, nil, refuse("InvalidNextToken", "The token '%s' is invalid.", token)
		}
		items = slices.DeleteFunc(items, func(item T) bool { return key(item) <= last })
	}
	if q.repeatToken {
		// A token with no key in it stands for the first page.
		return items[:min(size, len(items))], new(cmp.Or(token, base64.StdEncoding.EncodeToString([]byte(prefix)))), nil
	}
	if len(items) <= size {
		return items, nil, nil
	}
	return items[:size], new(base64.StdEncoding.EncodeToString([]byte(prefix + key(items[size-1])))), nil
}

// childKey sorts by the parent's name, then by the child's.
func childKey(parent, child string) string { return parent + "\x00" + child }

// newestFirst is a key that sorts higher serial numbers first.
func newestFirst(serial int64) string { return fmt.Sprintf("%019d", math.MaxInt64-serial) }
