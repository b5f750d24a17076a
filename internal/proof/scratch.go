package proof

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prism/internal/git"
	"prism/lifecycle/record"
)

// What a build made from the changed code must not reach a copy that is to lack the change.
var buildOutputs = strings.Fields(`target build dist out .next .turbo .cache coverage
	__pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .gradle .git`)

// An ignored path larger than this is taken for data rather than a dependency.
const largestDependency = 4 << 30

// inScratch runs a check on a copy of a tree.
func (j *job) inScratch(ctx context.Context, check record.Check, tree, stage string) (r run, err error) {
	err = withCopy(ctx, &j.Repo, tree, func(project string) error {
		r, err = j.runIn(ctx, check, project, stage, tree)
		return err
	})
	return r, err
}

// RunNow runs checks in this process, with no cache and no logs: on a copy of a commit or, for none, in place.
func RunNow(ctx context.Context, repo *git.Repo, commit string, checks []record.Check) ([]record.Result, error) {
	var results []record.Result
	runAll := func(project string) error {
		for _, check := range checks {
			r, err := execute(ctx, check, project, io.Discard)
			if err != nil {
				return err
			}
			results = append(results, r.Result)
		}
		return nil
	}
	var err error
	if commit == "" || len(checks) == 0 {
		err = runAll(string(repo.Local))
	} else {
		err = withCopy(ctx, repo, commit, runAll)
	}
	return results, err
}

// withCopy calls use with the project's folder in a copy of a tree, outside the work tree.
func withCopy(ctx context.Context, repo *git.Repo, tree string, use func(project string) error) error {
	scratch, err := os.MkdirTemp("", "prism-proof")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	root := filepath.Join(scratch, filepath.Base(repo.Root))
	if err := repo.Export(ctx, tree, root); err != nil {
		return err
	}
	beside, err := repo.Beside(ctx)
	if err != nil {
		return err
	}
	for _, dependency := range beside {
		from := filepath.Join(repo.Root, dependency)
		if slices.Contains(buildOutputs, filepath.Base(dependency)) || tooLarge(from) {
			continue
		}
		// Copied rather than linked: a check may write there, and the user's tree must not change.
		if err := copyTree(ctx, from, repo.Root, root); err != nil {
			return err
		}
	}
	return use(filepath.Join(root, repo.Project()))
}

func tooLarge(path string) bool {
	var total int64
	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			total += info.Size()
		}
		if total > largestDependency {
			return fs.SkipAll
		}
		return nil
	})
	return total > largestDependency
}

// copyTree copies a path of the work tree to the same place under root. What cannot be read is left out.
func copyTree(ctx context.Context, from, workTree, root string) error {
	moved := func(path string) string { return root + strings.TrimPrefix(path, workTree) }
	if err := os.MkdirAll(filepath.Dir(moved(from)), 0o755); err != nil {
		return err
	}
	return filepath.Walk(from, func(path string, info fs.FileInfo, err error) error {
		switch {
		case err != nil || ctx.Err() != nil:
			return ctx.Err()
		case info.Name() == ".git" && info.IsDir() || info.Name() == "__pycache__":
			return fs.SkipDir
		case info.IsDir():
			return os.MkdirAll(moved(path), 0o755)
		case info.Mode()&fs.ModeSymlink != 0:
			target, _ := os.Readlink(path)
			if strings.HasPrefix(target, workTree+string(filepath.Separator)) {
				target = moved(target)
			}
			err = os.Symlink(target, moved(path))
		case info.Mode().IsRegular() && info.Name() != ".git":
			err = copyFile(path, moved(path), info.Mode())
		}
		if errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

func copyFile(from, to string, mode fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, mode.Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
