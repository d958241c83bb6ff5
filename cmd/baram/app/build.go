package app

import (
	"runtime/debug"
	"strings"
)

// Build describes the binary.
type Build struct{ Version, Commit string }

// NewBuild takes what the linker has set. `go install` sets nothing, but records the module's version.
func NewBuild(version, commit string) Build {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && strings.HasPrefix(info.Main.Version, "v") {
		version = info.Main.Version[1:]
	}
	if version == "" {
		version = "dev"
	}
	return Build{version, commit}
}

func (b Build) String() string { return strings.TrimSpace(b.Version + " " + b.Commit) }
