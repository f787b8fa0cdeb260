package main

import (
	"io"

	"github.com/go-logr/logr"
	"github.com/go-logr/zapr"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	ctrlzap "sigs.k8s.io/controller-runtime/pkg/log/zap"
)

// newLogger keeps every line. controller-runtime's production logger has the same format, but
// after 100 lines of one message in a second it keeps one in 100, which would hide AWS writes.
func newLogger(w io.Writer, debug bool) logr.Logger {
	if debug {
		return ctrlzap.New(ctrlzap.UseDevMode(true), ctrlzap.WriteTo(w))
	}
	format := zap.NewProductionEncoderConfig()
	format.EncodeTime = zapcore.RFC3339TimeEncoder
	core := zapcore.NewCore(&ctrlzap.KubeAwareEncoder{Encoder: zapcore.NewJSONEncoder(format)}, zapcore.AddSync(w), zap.InfoLevel)
	return zapr.NewLogger(zap.New(lazyCore{core}, zap.AddStacktrace(zap.ErrorLevel)))
}

// A lazyCore encodes a logger's values only once it logs a line. Each reconcile
// makes several loggers, and few of them ever do.
type lazyCore struct{ zapcore.Core }

func (c lazyCore) With(fields []zapcore.Field) zapcore.Core {
	return lazyCore{zapcore.NewLazyWith(c.Core, fields)}
}
