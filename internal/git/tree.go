package git

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"prism/internal/local"
)

// overlay writes the tree that results from changing some paths of a commit, and returns its ID.
func (r *Repo) overlay(ctx context.Context, commit string, files map[string]version) (string, error) {
	if commit != "" {
		commit = "from " + commit + "\n"
	}
	return r.writeTree(ctx, commit, files)
}

// variant is the tree with some paths changed.
func (r *Repo) variant(ctx context.Context, tree string, files map[string]version) (string, error) {
	if len(files) == 0 {
		return tree, nil
	}
	return r.writeTree(ctx, "M 040000 "+tree+` ""`+"\n", files)
}

// writeTree uses fast-import, the one git command that builds a tree without an index of all its files.
func (r *Repo) writeTree(ctx context.Context, start string, files map[string]version) (string, error) {
	const branch = "refs/prism/snapshot"
	var removals, changes strings.Builder
	for _, file := range sortedKeys(files) {
		switch version := files[file]; {
		case strings.HasPrefix(file, "../"):
		case version == "":
			removals.WriteString("D " + quote(file) + "\n")
		default:
			changes.WriteString("M " + version + " " + quote(file) + "\n")
		}
	}
	// The closing reset leaves the branch empty, so no ref is written.
	script := "commit " + branch + "\ncommitter prism <prism> 0 +0000\ndata 0\n" + start +
		removals.String() + changes.String() + `ls ""` + "\n\nreset " + branch + "\n"
	// One command asks for the same few trees several times. They are not kept for long, since git's
	// garbage collection may take away an object that the repository had and that one of them shares.
	const memory, keptFor = objectsFolder + "/trees", time.Minute
	recent, _ := local.Read[map[string]writtenTree](r.Local, memory)
	maps.DeleteFunc(recent, func(_ string, tree writtenTree) bool { return time.Since(tree.At).Abs() > keptFor })
	key := local.Key(r.Root, script)
	if tree, known := recent[key]; known {
		return tree.ID, nil
	}
	out, err := r.private(ctx, invocation{stdin: script}, "fast-import", "--quiet")
	fields := strings.Fields(out) // mode, type and ID
	if err != nil || len(fields) != 3 {
		return "", errors.Join(err, fmt.Errorf("cannot write a snapshot of %s", r.Root))
	}
	written := map[string]writtenTree{key: {fields[2], time.Now()}}
	maps.Copy(written, recent)
	return fields[2], local.Write(r.Local, memory, written)
}

type writtenTree struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
}
