package change

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"prism/internal/prose"
	"prism/internal/secret"
	"prism/lifecycle/record"
)

// Role is what tools use a well-known path for.
type Role int

// The roles.
const (
	NoRole Role = iota
	// Dependencies are what a project has installed. A copy gets them too.
	Dependencies
	// ToolCache is written by the tools that an agent runs as much as by checks, and nothing depends on it.
	ToolCache
	// Output is what a build makes. It outlives its source, so a copy builds its own.
	Output
)

// The first two are such wherever they are. The others are common names for source too, so only git can tell.
var (
	dependencyNames = []string{"node_modules", ".venv", ".pnpm-store", "__pypackages__", ".pixi", ".terraform"}
	cacheNames      = []string{
		"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox", ".coverage",
		".nyc_output", ".eslintcache", ".gradle", ".DS_Store", ".jj",
	}
	ignoredDependencyNames = []string{"venv", "vendor", "Pods", ".yarn", ".bundle", "deps", "bower_components"}
	ignoredCacheNames      = []string{
		".cache", ".turbo", ".parcel-cache", "coverage", "htmlcov", ".idea", ".vscode", ".direnv",
	}
	ignoredCacheEndings = []string{".pyc", ".o", ".class", ".tsbuildinfo", ".swp", "~"}
	outputNames         = []string{"target", "build", "_build", "dist", "out", "obj", ".next", ".nuxt", ".svelte-kit"}
)

// WellKnown returns the role of the first part of a path that has one, and the path up to that part.
func WellKnown(name string, ignored bool) (role Role, top string) {
	for part := range strings.SplitSeq(name, "/") {
		top = path.Join(top, part)
		if role := roleOf(part, ignored && top == name); role != NoRole {
			return role, top
		}
	}
	return NoRole, name
}

func roleOf(part string, ignored bool) Role {
	ending := func(ending string) bool { return strings.HasSuffix(part, ending) }
	switch {
	case slices.Contains(dependencyNames, part):
		return Dependencies
	case slices.Contains(cacheNames, part):
		return ToolCache
	case !ignored:
		return NoRole
	case slices.Contains(ignoredDependencyNames, part) || ending(".egg-info"):
		return Dependencies
	case slices.Contains(ignoredCacheNames, part) || slices.ContainsFunc(ignoredCacheEndings, ending):
		return ToolCache
	case slices.Contains(outputNames, part):
		return Output
	default:
		return NoRole
	}
}

var throwaway = prose.Pattern(`(?i)\.(?:out|log|tmp|prof|lcov|cov|cache)$|` +
	`(?:^|/)(?:\.\w*cache|coverage|htmlcov)(?:/|\.(?:xml|json|txt|html)$)`)

// IsThrowaway reports whether a file is named like what a run of tests leaves behind.
func IsThrowaway(name string) bool { return throwaway().MatchString(name) }

// ContentOf says what keeps a new file out of a commit, if anything does.
func ContentOf(name string, content []byte) record.Reason {
	starts := func(magic string) bool { return bytes.HasPrefix(content, []byte(magic)) }
	binary := bytes.IndexByte(content[:min(len(content), 8000)], 0) >= 0 // as git tells
	// ELF, PE, Mach-O in both widths, and what universal programs share with Java's classes.
	programs := []string{"\x7fELF", "MZ", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe"}
	switch {
	case binary && slices.ContainsFunc(programs, starts):
		return record.Program
	case secret.FileName(name) || !binary && secret.Holds(name, content):
		return record.Secret
	default:
		return ""
	}
}
