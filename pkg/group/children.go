package group

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
)

// children gathers the children of some groups, sorted by a key.
type children[T any] struct {
	byGroup map[string]*[]T
	keys    func(T) (group *string, key string)
}

func newChildren[T any](names []string, keys func(T) (group *string, key string)) children[T] {
	c := children[T]{byGroup: make(map[string]*[]T, len(names)), keys: keys}
	for _, name := range names {
		c.byGroup[name] = new([]T)
	}
	return c
}

func (c children[T]) add(items []T) {
	for _, item := range items {
		group, _ := c.keys(item)
		if list := c.byGroup[aws.ToString(group)]; list != nil {
			*list = append(*list, item)
		}
	}
}

func (c children[T]) sorted() map[string]*[]T {
	for _, list := range c.byGroup {
		slices.SortFunc(*list, func(a, b T) int {
			_, x := c.keys(a)
			_, y := c.keys(b)
			return cmp.Compare(x, y)
		})
	}
	return c.byGroup
}

// regionOrEach lists the whole region, or each group, whichever took fewer calls last time.
func regionOrEach[T any](
	keys func(T) (*string, string), list func(ctx context.Context, group *string, add func([]T)) (pages int, err error),
) clients.Fetch[[]T] {
	regionPages := 1 // Only the cache's one sweeper touches this.
	return func(ctx context.Context, names []string) (map[string]*[]T, error) {
		c := newChildren(names, keys)
		if len(names) > regionPages {
			pages, err := list(ctx, nil, c.add)
			regionPages = max(pages, 1)
			return c.sorted(), err
		}
		for _, name := range names {
			if _, err := list(ctx, &name, c.add); err != nil && !clients.GroupMissing(err) {
				return nil, err
			}
		}
		return c.sorted(), nil
	}
}
