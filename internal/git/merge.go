package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prism/internal/local"
)

func isFile(v version) bool { return strings.HasPrefix(v, "100") }

// merge makes the change from one version to another on a third, and reports whether the two went together.
// Where they clash, the change wins.
func (r *Repo) merge(ctx context.Context, onto, from, to version) (merged version, clean bool) {
	switch {
	case from == to:
		return onto, true
	case onto == from || onto == to:
		return to, true
	case !isFile(onto) || !isFile(from) || !isFile(to):
		return to, false
	}
	mode := to[:len(modeFile)]
	if mode == from[:len(modeFile)] {
		mode = onto[:len(modeFile)]
	}
	object, clean, err := r.mergeObjects(ctx, objectOf(onto), objectOf(from), objectOf(to))
	if err != nil {
		return to, false // one is not text, or is gone
	}
	return versionOf(mode, object), clean
}

func (r *Repo) mergeObjects(ctx context.Context, onto, from, to string) (merged string, clean bool, err error) {
	switch {
	case from == to: // only the mode has changed
		return onto, true, nil
	case onto == from:
		return to, true, nil
	}
	type result struct {
		Object string
		Clean  bool
	}
	// Every snapshot asks again for as long as a file is shared.
	memory := objectsFolder + "/merged-" + local.Key(onto, from, to)
	if known, found := local.Read[result](r.Local, memory); found {
		return known.Object, known.Clean, nil
	}
	folder, err := os.MkdirTemp("", "prism-merge")
	if err != nil {
		return "", false, err
	}
	defer os.RemoveAll(folder)
	var files []string
	for i, object := range []string{onto, from, to} {
		content, err := r.private(ctx, invocation{}, "cat-file", "blob", object)
		files = append(files, filepath.Join(folder, strconv.Itoa(i)))
		if err = errors.Join(err, os.WriteFile(files[i], []byte(content), 0o600)); err != nil {
			return "", false, err
		}
	}
	text, err := r.read(ctx, append([]string{"merge-file", "--stdout"}, files...)...)
	if clean = err == nil; !clean {
		text, err = r.read(ctx, append([]string{"merge-file", "--stdout", "--theirs"}, files...)...)
	}
	if err == nil {
		merged, err = r.store(ctx, text)
	}
	if err != nil {
		return "", false, err
	}
	return merged, clean, local.Write(r.Local, memory, result{merged, clean})
}

// versionsIn gives the version that each of some paths has in a commit or a tree, which may be none.
func (r *Repo) versionsIn(ctx context.Context, tree string, files []string) (map[string]version, error) {
	const perCall = 500 // a command line is only so long
	versions := map[string]version{}
	for some := range slices.Chunk(files, perCall) {
		if tree == "" {
			break
		}
		list := append([]string{"--literal-pathspecs", "ls-tree", "-r", "-z", tree, "--"}, some...)
		out, err := r.private(ctx, invocation{}, list...)
		if err != nil {
			return nil, err
		}
		for _, line := range records(out) { // mode, type, object, a tab, the path
			entry, file, _ := strings.Cut(line, "\t")
			fields := strings.Fields(entry)
			versions[file] = versionOf(fields[0], fields[2])
		}
	}
	return versions, nil
}
