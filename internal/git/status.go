package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prism/internal/local"
	"prism/lifecycle/change"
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

// Dirty is a path that differs from HEAD, on disk or in the index.
type Dirty struct {
	AtHead    version `json:"at_head,omitempty"`
	InIndex   version `json:"in_index,omitempty"`
	Now       version `json:"now,omitempty"`
	Untracked bool    `json:"untracked,omitempty"`
	Staged    bool    `json:"staged,omitempty"`
	// Shared marks a file that also holds a person's edits, on disk or in the index. Now does not have them.
	Shared bool `json:"shared,omitempty"`
	// Restaged marks a file that was staged during the Story, so the index may have an older state of its lines.
	Restaged bool `json:"restaged,omitempty"`
	// Unfinished marks a submodule with uncommitted work inside.
	Unfinished bool `json:"unfinished,omitempty"`
	// mode is the one that git would record, if it has an opinion.
	mode string
}

type status struct {
	head, branch string
	dirty        map[string]Dirty
	// ignored lists files and whole folders, and repositories those that git does not track.
	ignored, repositories, conflicts []string
}

// ownFolders are no part of any tree.
var ownFolders = []string{".beads", ".beads.gate.lock", local.Name, ".prism/receipts"}

// isOwn reports whether a path is in one of ownFolders, of whichever project.
func isOwn(file string) bool {
	file = "/" + file + "/"
	return slices.ContainsFunc(ownFolders, func(name string) bool { return strings.Contains(file, "/"+name+"/") })
}

func (r *Repo) status(ctx context.Context) (status, error) {
	out, err := r.read(ctx, append(r.filterSettings(), "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
		"--untracked-files=all", "--ignored=matching", "--no-renames", "--ignore-submodules=none")...)
	s := status{dirty: map[string]Dirty{}}
	for _, line := range records(out) {
		switch kind, rest, _ := strings.Cut(line, " "); kind {
		case "#":
			s.header(rest)
		case "1": // XY sub mH mI mW hH hI path
			fields := strings.SplitN(rest, " ", 8)
			s.add(fields[7], Dirty{
				AtHead: versionOf(fields[2], fields[5]), InIndex: versionOf(fields[3], fields[6]),
				mode: fields[4], Staged: fields[0][0] != '.',
				Untracked: fields[0] == ".A", // only intended to be added, as Jujutsu does with every new file
			})
		case "u": // XY sub m1 m2 m3 mW h1 h2 h3 path; stage 2 is HEAD
			fields := strings.SplitN(rest, " ", 10)
			s.add(fields[9], Dirty{AtHead: versionOf(fields[3], fields[7]), mode: fields[5], Staged: true})
			s.conflicts = append(s.conflicts, fields[9])
		case "?":
			s.addUntracked(rest)
		case "!":
			if rest = strings.TrimSuffix(rest, "/"); !isOwn(rest) && path.Base(rest) != ".prism" {
				s.ignored = append(s.ignored, rest)
			}
		}
	}
	return s, err
}

func (s *status) add(file string, dirty Dirty) {
	if !isOwn(file) {
		s.dirty[file] = dirty
	}
}

func (s *status) addUntracked(file string) {
	if folder, isRepository := strings.CutSuffix(file, "/"); isRepository {
		if !isOwn(folder) {
			s.repositories = append(s.repositories, folder)
		}
		return
	}
	dirty := s.dirty[file] // it may have been taken out of the index
	dirty.Untracked, dirty.mode = true, ""
	s.add(file, dirty)
}

// addUnwatched adds the files on disk that git has been told not to look at, with --assume-unchanged or
// --skip-worktree. An edit there would pass the checks, and be in no commit.
func (r *Repo) addUnwatched(ctx context.Context, s *status) error {
	const name = "cache/unwatched-"
	type listing struct {
		Stamp string
		Files map[string]version
	}
	stamp := stampOf(os.Stat(filepath.Join(r.GitDir, "index")))
	known, _ := local.Read[listing](r.Local, name+local.Key(r.Root))
	if known.Stamp != stamp {
		out, err := r.read(ctx, "ls-files", "-z", "-v", "--stage", "--sparse")
		if err != nil { // --sparse came with git 2.35
			out, err = r.read(ctx, "ls-files", "-z", "-v", "--stage")
		}
		if err != nil {
			return err
		}
		known = listing{stamp, map[string]version{}}
		for line := range strings.SplitSeq(out, "\x00") { // tag, mode, object, stage, a tab, the path
			if line != "" && (line[0] == 'S' || line[0] == 'h' || line[0] == 's') && strings.HasPrefix(line[2:], "100") {
				entry, file, _ := strings.Cut(line[2:], "\t")
				if _, err := os.Lstat(filepath.Join(r.Root, file)); err == nil { // else it is outside a sparse checkout
					known.Files[file] = strings.TrimSuffix(entry, " 0")
				}
			}
		}
		_ = local.Write(r.Local, name+local.Key(r.Root), known) // a cache that cannot be written only costs time
	}
	for file, indexed := range known.Files {
		if _, listed := s.dirty[file]; !listed {
			s.add(file, Dirty{AtHead: indexed, InIndex: indexed, mode: indexed[:len(modeFile)]})
		}
	}
	return nil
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
	return slices.DeleteFunc(sortedKeys(s.dirty), func(file string) bool {
		role, _ := change.WellKnown(file, false)
		return s.dirty[file].Untracked && role != change.NoRole
	}), err
}

// Edited is Modified without the untracked paths: those that `git diff` can show.
func (r *Repo) Edited(ctx context.Context) ([]string, error) {
	s, err := r.status(ctx)
	return slices.DeleteFunc(sortedKeys(s.dirty), func(file string) bool { return s.dirty[file].Untracked }), err
}
