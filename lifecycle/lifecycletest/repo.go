package lifecycletest

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"

	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// Files holds a line of text for each path.
type Files = map[string]string

// Repo is a work tree with a straight line of commits.
type Repo struct {
	Files       Files
	Top, Branch string
	// Operation is the git command that is under way.
	Operation string
	// Absent lists the paths, absolute or not, that do not exist. All others do.
	Absent []string

	commits []Files
	// trees holds the files of each tree that has been named.
	trees map[string]Files
}

func newRepo() Repo {
	return Repo{Files: Files{}, Top: "/app", Branch: "main", commits: []Files{{}}, trees: map[string]Files{}}
}

// clone shares the trees, which only ever gain entries.
func (r *Repo) clone() Repo {
	other := *r
	other.Files, other.commits = maps.Clone(r.Files), slices.Clip(r.commits)
	return other
}

func (r *Repo) head() Files { return r.commits[len(r.commits)-1] }

// TreeID depends on the files alone.
func (r *Repo) TreeID() string { return treeID(r.Files) }

func treeID(files Files) string {
	hash := fnv.New64a()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		_, _ = hash.Write([]byte(path + "\x00" + files[path] + "\x00")) // a hash takes everything
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

// Commit commits some paths, and returns the commit's ID.
func (r *Repo) Commit(paths []string) string { return r.commitFiles(r.Files, paths) }

func (r *Repo) commitFiles(files Files, paths []string) string {
	next := maps.Clone(r.head())
	for _, path := range paths {
		next[path] = files[path]
	}
	r.commits = append(r.commits, next)
	return strconv.Itoa(len(r.commits) - 1)
}

// Place is where the work tree stands.
func (r *Repo) Place() change.Place {
	return change.Place{Root: r.Top, Branch: r.Branch, Operation: r.Operation}
}

// Exists reports whether a path is not Absent.
func (r *Repo) Exists(path string) bool { return !slices.Contains(r.Absent, path) }

// Modified lists what differs from the last commit.
func (r *Repo) Modified() []string { return differing(r.head(), r.Files) }

// Pending is false: every commit is made.
func (r *Repo) Pending(record.Commit) bool { return false }

func (r *Repo) filesAt(mark record.Mark) Files {
	head, _ := strconv.Atoi(mark.Head)
	files := maps.Clone(r.commits[head])
	maps.Copy(files, mark.Modified)
	return files
}

func diff(before, after Files) (diff change.Diff) {
	for _, path := range differing(before, after) {
		file := change.FileDiff{Local: path, Created: before[path] == "", Deleted: after[path] == ""}
		file.Test = strings.Contains(path, "_test")
		file.Path, file.Patch = path, "+++ b/"+path+"\n@@\n"
		if before[path] != "" {
			file.Removed, file.Patch = 1, file.Patch+"-"+before[path]+"\n"
		}
		if after[path] != "" {
			file.Added, file.Patch = 1, file.Patch+"+"+after[path]+"\n"
		}
		diff.Files = append(diff.Files, file)
	}
	return diff
}

// differing needs no case for a deleted file: that is one with no text.
func differing(before, after Files) (paths []string) {
	for path, text := range after {
		if before[path] != text {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
