package git

import (
	"context"
	"slices"
	"strings"

	"prism/internal/local"
)

// version is a file's git mode and object ID, or "" where there is no file.
type version = string

const (
	modeFile      = "100644"
	modeProgram   = "100755"
	modeLink      = "120000"
	modeSubmodule = "160000"
	modeAbsent    = "000000"
)

func versionOf(mode, object string) version {
	if mode == modeAbsent {
		return ""
	}
	return mode + " " + object
}

func objectOf(v version) string { return v[min(len(v), len(modeFile)+1):] }

// Dirty is a path that git status reports.
type Dirty struct {
	AtHead    version `json:"at_head,omitempty"`
	Now       version `json:"now,omitempty"`
	Untracked bool    `json:"untracked,omitempty"`
	Staged    bool    `json:"staged,omitempty"`
	// Unfinished marks a submodule with uncommitted work inside.
	Unfinished bool `json:"unfinished,omitempty"`
	// mode is the one that git would record, if it has an opinion.
	mode string
}

type status struct {
	head, branch string
	dirty        map[string]Dirty
}

// ownFolders are no part of any tree.
var ownFolders = []string{".beads", ".beads.gate.lock", local.Name, ".prism/receipts"}

// cacheNames are written by the tools that an agent runs as much as by checks, so they never count while untracked.
var cacheNames = []string{
	"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".venv", ".coverage",
	"node_modules", ".nyc_output", ".eslintcache", ".gradle", ".DS_Store",
}

// hasPart reports whether any of names is a whole part of a path.
func hasPart(file string, names []string) bool {
	file = "/" + file + "/"
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(file, "/"+name+"/") })
}

func (r *Repo) status(ctx context.Context) (status, error) {
	out, err := r.read(ctx, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
		"--untracked-files=all", "--no-renames", "--ignore-submodules=none")
	s := status{dirty: map[string]Dirty{}}
	for _, record := range records(out) {
		var file string
		var dirty Dirty
		switch kind, rest, _ := strings.Cut(record, " "); kind {
		case "#":
			s.header(rest)
			continue
		case "1": // XY sub mH mI mW hH hI path
			fields := strings.SplitN(rest, " ", 8)
			file, dirty = fields[7], Dirty{AtHead: versionOf(fields[2], fields[5]), mode: fields[4], Staged: fields[0][0] != '.'}
		case "u": // XY sub m1 m2 m3 mW h1 h2 h3 path; stage 2 is HEAD
			fields := strings.SplitN(rest, " ", 10)
			file, dirty = fields[9], Dirty{AtHead: versionOf(fields[3], fields[7]), mode: fields[5], Staged: true}
		case "?":
			if file, dirty = rest, s.dirty[rest]; strings.HasSuffix(file, "/") || hasPart(file, cacheNames) {
				continue // a trailing slash is another repository
			}
			dirty.Untracked, dirty.mode = true, ""
		}
		if !hasPart(file, ownFolders) {
			s.dirty[file] = dirty
		}
	}
	return s, err
}

func (s *status) header(line string) {
	switch name, value, _ := strings.Cut(line, " "); {
	case name == "branch.oid" && value != "(initial)":
		s.head = value
	case name == "branch.head" && value != "(detached)":
		s.branch = value
	}
}

// Modified lists the paths that differ from HEAD.
func (r *Repo) Modified(ctx context.Context) ([]string, error) {
	s, err := r.status(ctx)
	return sortedKeys(s.dirty), err
}

// Edited is Modified without the untracked paths: those that `git diff` can show.
func (r *Repo) Edited(ctx context.Context) ([]string, error) {
	s, err := r.status(ctx)
	return slices.DeleteFunc(sortedKeys(s.dirty), func(file string) bool { return s.dirty[file].Untracked }), err
}
