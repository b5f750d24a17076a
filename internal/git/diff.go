package git

import (
	"context"
	"path/filepath"
	"strings"

	"prism/lifecycle/change"
)

// Diff compares two trees, file by file, and looks inside submodules.
func (r *Repo) Diff(ctx context.Context, from, to string) ([]change.FileDiff, error) {
	files, err := r.diff(ctx, from, to, "")
	for i := range files {
		local, _ := filepath.Rel(r.Project(), files[i].Path)
		files[i].Local = filepath.ToSlash(local)
	}
	return files, err
}

func (r *Repo) diff(ctx context.Context, from, to, prefix string) ([]change.FileDiff, error) {
	if from == to {
		return nil, nil
	}
	out, err := r.private(ctx, invocation{}, "-c", "core.quotePath=false", "-c", "core.bigFileThreshold=8m",
		"diff-tree", "-r", "-z", "--raw", "--patch", "--find-renames", "--src-prefix=a/"+prefix, "--dst-prefix=b/"+prefix, from, to)
	if err != nil {
		return nil, err
	}
	edits, text := parseRaw(out)
	var files []change.FileDiff
	for i, patch := range splitPatches(text) {
		e := edits[i]
		if inner := r.submodule(e.Path); inner != nil && strings.HasPrefix(e.From, modeSubmodule) && strings.HasPrefix(e.To, modeSubmodule) {
			// A submodule that lacks either commit is shown as the move from one to the other.
			if within, err := inner.diff(ctx, objectOf(e.From), objectOf(e.To), prefix+e.Path+"/"); err == nil && len(within) > 0 {
				files = append(files, within...)
				continue
			}
		}
		file := change.FileDiff{Created: e.From == "", Deleted: e.To == ""}
		file.Path = prefix + e.Path
		file.Patch, file.Added, file.Removed = measure(patch)
		files = append(files, file)
	}
	return files, nil
}

// splitPatches gives each path its patch. One that changed from a file to a link has two, under one header.
func splitPatches(text string) []string {
	const header = "diff --git "
	var patches []string
	var last string
	for _, patch := range strings.Split("\n"+strings.TrimSuffix(text, "\n"), "\n"+header)[1:] {
		names, _, _ := strings.Cut(patch, "\n")
		if names == last {
			patches[len(patches)-1] += header + patch + "\n"
		} else {
			patches = append(patches, header+patch+"\n")
		}
		last = names
	}
	return patches
}

// measure counts a patch's lines, and drops the one that names objects, which no reader needs.
func measure(patch string) (text string, added, removed int) {
	var out strings.Builder
	inHunk := false
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "index "):
			continue
		case line[0] == '@' || line[0] == 'd':
			inHunk = line[0] == '@'
		case inHunk && line[0] == '+':
			added++
		case inHunk && line[0] == '-':
			removed++
		}
		out.WriteString(line)
	}
	return strings.ToValidUTF8(out.String(), "\uFFFD"), added, removed
}
