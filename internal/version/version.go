// Package version says which release a binary was built from.
package version

import "runtime/debug"

// Version is stamped by the linker: -ldflags "-X <this package>.Version=v1.2.3".
var Version string

// String returns the stamped version. A binary made by go install has no
// stamp, so it reports its module's version instead.
func String() string {
	if Version != "" {
		return Version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	// Not "(devel)": the version goes into User-Agent headers, where brackets start a comment.
	return "devel"
}
