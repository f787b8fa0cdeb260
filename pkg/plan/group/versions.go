package group

import (
	"context"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/reader"
)

func readVersions(context.Context, *reader.Reader, string, *Input) error { return nil }
