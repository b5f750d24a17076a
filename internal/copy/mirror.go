package copy //nolint:predeclared // see place.go

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"prism/internal/prose"
)

const (
	// An ignored path larger than this is taken for data rather than a dependency.
	largestDependency = 4 << 30
	// mostStamped bounds a stamp's walk. It goes by levels, and installing a package changes the upper ones.
	mostStamped = 20_000
	// longestScript is the size up to which a file is searched for the work tree's path.
	longestScript = 1 << 20
)

// isSkipped names what no copy takes: a repository, and bytecode, which holds its source's path and may be stale.
func isSkipped(name string) bool { return name == ".git" || name == "__pycache__" }

// stampOf changes when something at or below a path does.
func stampOf(top string) string {
	hash := sha256.New()
	queue := []string{top}
	for i := 0; i < len(queue) && i < mostStamped; i++ {
		info, err := os.Lstat(queue[i])
		switch {
		case err != nil:
		case info.IsDir():
			entries, _ := os.ReadDir(queue[i]) // what cannot be read is not copied either
			for _, entry := range entries {
				if !isSkipped(entry.Name()) {
					queue = append(queue, filepath.Join(queue[i], entry.Name()))
					fmt.Fprintln(hash, entry.Name())
				}
			}
		default:
			fmt.Fprintln(hash, queue[i], info.Size(), info.Mode(), info.ModTime().UnixNano())
		}
	}
	return string(hash.Sum(nil))
}

func tooLarge(top string) bool {
	var total int64
	_ = filepath.Walk(top, func(_ string, info fs.FileInfo, err error) error {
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

// mirror makes a path of the copy like that of the work tree, but for some files. Nothing is linked: a check may
// write there. What cannot be read is left out.
func (s *Scratch) mirror(ctx context.Context, file string, without map[string]bool) error {
	if !s.isReached(file) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(filepath.Join(s.Root, file)), 0o755); err != nil {
		return err
	}
	return s.mirrorEntry(ctx, file, without)
}

func (s *Scratch) mirrorEntry(ctx context.Context, file string, without map[string]bool) error {
	from, to := filepath.Join(s.origin.Root, file), filepath.Join(s.Root, file)
	source, gone := os.Lstat(from)
	target, absent := os.Lstat(to)
	wanted := gone == nil && !without[file]
	alike := wanted && absent == nil && source.Mode().Type() == target.Mode().Type()
	if alike && isCurrent(file, source, target) {
		return nil
	}
	if absent == nil && (!alike || !source.IsDir()) {
		if err := removeAll(to); err != nil {
			return err
		}
	}
	switch {
	case !wanted || ctx.Err() != nil:
		return ctx.Err()
	case source.IsDir():
		return s.mirrorFolder(ctx, file, without)
	case source.Mode()&fs.ModeSymlink != 0:
		return os.Symlink(s.linkTarget(from), to)
	case source.Mode().IsRegular():
		return s.copyFile(file, source)
	default:
		return nil
	}
}

// isCurrent reports whether a file's copy need not be made again. One that names the copy has another size.
func isCurrent(file string, source, target fs.FileInfo) bool {
	return source.Mode().IsRegular() && source.Mode() == target.Mode() && source.ModTime().Equal(target.ModTime()) &&
		(source.Size() == target.Size() || holdsPaths().MatchString(file))
}

func (s *Scratch) mirrorFolder(ctx context.Context, folder string, without map[string]bool) error {
	if err := os.MkdirAll(filepath.Join(s.Root, folder), 0o755); err != nil {
		return err
	}
	var names []string
	for _, root := range []string{s.origin.Root, s.Root} {
		entries, _ := os.ReadDir(filepath.Join(root, folder))
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	for _, name := range slices.DeleteFunc(slices.Compact(names), isSkipped) {
		if err := s.mirrorEntry(ctx, path.Join(folder, name), without); err != nil {
			return err
		}
	}
	return nil
}

// linkTarget is where the copy of a link leads: into the copy, or to the same place outside the work tree.
func (s *Scratch) linkTarget(link string) string {
	target, _ := os.Readlink(link) // if it has just gone, making it fails
	if filepath.IsAbs(target) {
		return s.relocate(target)
	}
	resolved := filepath.Join(filepath.Dir(link), target)
	if within, _ := filepath.Rel(s.origin.Root, resolved); !filepath.IsLocal(within) {
		return resolved
	}
	return target
}

// holdsPaths finds the files in which installers write where the project is: scripts, and editable installs.
var holdsPaths = prose.Pattern(
	`(?:^|/)(?:\.?bin|Scripts)/[^/]+$|\.(?:pth|egg-link)$|/(?:_\w*editable[^/]*|pyvenv\.cfg|direct_url\.json)$`)

func (s *Scratch) copyFile(file string, info fs.FileInfo) error {
	source, err := os.Open(filepath.Join(s.origin.Root, file))
	if err != nil {
		return nil // see mirror
	}
	defer source.Close()
	var content io.Reader = source
	if info.Size() <= longestScript && holdsPaths().MatchString(file) {
		text, err := io.ReadAll(source)
		if err != nil {
			return err
		}
		if content = bytes.NewReader(text); !bytes.Contains(text, []byte{0}) {
			content = strings.NewReader(s.relocate(string(text)))
		}
	}
	to := filepath.Join(s.Root, file)
	target, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, content)
	if err = errors.Join(err, target.Chmod(info.Mode().Perm()), target.Close()); err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, info.ModTime()) // last: it marks the file as whole
}

// relocate makes a text name the copy wherever it names the work tree.
func (s *Scratch) relocate(text string) string {
	if !strings.Contains(text, s.origin.Root) {
		return text
	}
	whole := regexp.MustCompile(`(^|[^\w./-]|file://)` + regexp.QuoteMeta(s.origin.Root) + `([^\w.-]|$)`)
	replacement := "${1}" + strings.ReplaceAll(s.Root, "$", "$$") + "${2}"
	// Twice, since two in a row share the sign between them.
	return whole.ReplaceAllString(whole.ReplaceAllString(text, replacement), replacement)
}
