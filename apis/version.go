package apis

import "runtime/debug"

// version is stamped by the linker: -ldflags "-X <this package>.version=v1.2.3".
var version string

// Version returns the stamped version. A binary made by go install has no
// stamp, so it reports its module's version instead.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	// Not "(devel)": the version goes into User-Agent headers, where brackets start a comment.
	return "devel"
}
