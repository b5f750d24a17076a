// Package gitignore reads git's ignore files, for callers that cannot afford to start git.
package gitignore

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prism/internal/userfile"

	"github.com/bmatcuk/doublestar/v4"
)

// File is the name of a folder's ignore file.
const File = ".gitignore"

// Glob is a pattern whose literal ends rule most names out cheaply.
type Glob struct{ pattern, start, end string }

// NewGlob takes a pattern that is valid, or that is to match nothing.
func NewGlob(pattern string) Glob {
	start := pattern[:strings.IndexAny(pattern+"*", `*?[{\/`)]
	return Glob{pattern, start, pattern[strings.LastIndexAny(pattern, `*?]}\/`)+1:]}
}

// Matches tests a name or a path.
func (g Glob) Matches(name string) bool {
	return strings.HasSuffix(name, g.end) && strings.HasPrefix(name, g.start) &&
		doublestar.MatchUnvalidated(g.pattern, name)
}

// rule is one line of an ignore file.
type rule struct {
	Glob
	// base is the file's folder, from the top of the work tree.
	base                          string
	negated, foldersOnly, hasPath bool
}

// Rules are in the order of their files and lines. The last that matches decides.
type Rules []rule

// With adds the rules of a file, if it is there. base is its folder's path, with a closing slash.
func (r Rules) With(file, base string) Rules {
	r = slices.Clip(r)
	for line := range strings.Lines(read(file)) {
		line = strings.TrimRight(line, "\r\n ")
		if strings.HasSuffix(line, `\`) {
			line += " "
		}
		if line == "" || line[0] == '#' {
			continue
		}
		added := rule{base: base}
		line, added.negated = strings.CutPrefix(line, "!")
		line, added.foldersOnly = strings.CutSuffix(line, "/")
		added.hasPath = strings.Contains(line, "/")
		if strings.HasSuffix(line, "/**") {
			line += "/*" // what is inside the folder, and not the folder
		}
		added.Glob = NewGlob(strings.NewReplacer("{", `\{`, "}", `\}`).Replace(strings.TrimPrefix(line, "/")))
		r = append(r, added)
	}
	return r
}

// Ignore reports whether the rules of a folder ignore one of its entries, whose path is from the top of the work tree.
func (r Rules) Ignore(path, name string, isFolder bool) bool {
	for i := len(r) - 1; i >= 0; i-- {
		rule, subject := &r[i], name
		if rule.hasPath {
			subject = path[len(rule.base):]
		}
		if (isFolder || !rule.foldersOnly) && rule.Matches(subject) {
			return !rule.negated
		}
	}
	return false
}

// Base holds the rules for a whole work tree: the user's, and those in its git folder.
// excludesFile is the setting core.excludesFile.
func Base(gitDir, excludesFile string) Rules {
	own := cmp.Or(excludesFile, cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config")+"/git/ignore")
	if rest, inHome := strings.CutPrefix(own, "~/"); inHome {
		own = filepath.Join(userfile.Home(), rest)
	}
	own, _ = filepath.EvalSymlinks(own) // dotfiles are often links
	return Rules{}.With(own, "").With(filepath.Join(gitDir, "info", "exclude"), "")
}

// Down adds the rules of the folders above a path in the work tree at root, and reports whether they ignore the path
// or one of those folders.
func (r Rules) Down(root, path string, isFolder bool) (rules Rules, ignored bool) {
	base := ""
	for name := range strings.SplitSeq(path, "/") {
		r = r.With(filepath.Join(root, base, File), base)
		ignored = ignored || r.Ignore(base+name, name, isFolder || base+name != path)
		base += name + "/"
	}
	return r, ignored
}

// read is empty for what is not a plain file: git follows no link to an ignore file either.
func read(file string) string {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := os.ReadFile(file)
	return strings.TrimPrefix(string(content), "\uFEFF")
}
