// Package library reads the Markdown that shapes the assistant: agents, skills and lenses.
// A repository's files are text for the model and nothing more: they grant no permission and choose no model.
package library

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prism/internal/confined"
	"prism/internal/prose"
	"prism/internal/typed"
)

const largestFile = 64 << 10

// Library is the top of a project, and the user's own folder.
type Library struct{ Project, Home string }

// Entry is what agents and skills have in common.
type Entry struct {
	Name, Description, Body, File string
	// FromProject is set for a file that came with the repository.
	FromProject bool
	// Broken says why the file cannot be used.
	Broken error

	fields map[string]typed.Value
}

// read returns the start of a text file. A repository's link cannot lead to a secret, in the project or outside it.
func (l Library) read(folder, name string) (text string, cut bool, err error) {
	full := filepath.Join(folder, name)
	if folder == l.Project && !l.leadsToMarkdown(name) {
		return "", false, errors.New("it is a link to something other than the project's Markdown")
	}
	if info, err := os.Stat(full); err == nil && !info.Mode().IsRegular() {
		return "", false, errors.New("it is not a file")
	}
	file, err := os.Open(full)
	if err != nil {
		return "", false, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, largestFile+1))
	if err != nil {
		return "", false, err
	}
	if cut = len(data) > largestFile; cut {
		data = []byte(prose.Head(string(data), largestFile))
	}
	text, err = typed.Text(data)
	return text, cut, err
}

func (l Library) leadsToMarkdown(name string) bool {
	root, err := confined.Open(l.Project)
	if err != nil {
		return false
	}
	defer root.Close()
	target, err := root.Real(name)
	return err == nil && strings.EqualFold(filepath.Ext(target), ".md")
}

func markdownIn(folder, subfolder string) []string {
	names, _ := fs.Glob(os.DirFS(folder), subfolder+"/*.[mM][dD]") // the pattern is well formed
	return names
}

func isName(name string) bool {
	const word = "abcdefghijklmnopqrstuvwxyz0123456789_"
	lower := strings.ToLower(name)
	return name != "" && strings.Contains(word, lower[:1]) && strings.Trim(lower, word+".-") == "" &&
		!strings.Contains(name, "..")
}

// entries reads a subfolder of the user's and of the project, whose files shadow the user's.
func (l Library) entries(subfolder string) []Entry {
	byName := map[string]Entry{}
	for _, folder := range []string{l.Home, l.Project} {
		for _, file := range markdownIn(folder, subfolder) {
			name := strings.TrimSuffix(path.Base(file), path.Ext(file))
			if !isName(name) || strings.EqualFold(name, "readme") {
				continue
			}
			entry := Entry{Name: name, File: filepath.Join(folder, file), FromProject: folder == l.Project}
			text, cut, err := l.read(folder, file)
			if entry.Broken = err; cut {
				entry.Broken = fmt.Errorf("it is larger than %d KiB", largestFile>>10)
			} else if err == nil {
				entry.Broken = entry.parse(text)
			}
			byName[strings.ToLower(name)] = entry
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
}

func (e *Entry) parse(text string) error {
	matter, body, err := typed.FrontMatter(text)
	if err != nil {
		return err
	}
	fields, err := typed.Fields([]byte(strings.Join(matter, "\n")))
	if err != nil {
		return fmt.Errorf("its frontmatter cannot be read: %w", err)
	}
	if matter != nil {
		e.fields = map[string]typed.Value{}
	}
	for key, value := range fields {
		e.fields[typed.Key(key)] = value
	}
	if e.Body = body; body == "" {
		return errors.New("it has no text")
	}
	description := cmp.Or(e.field("description"), strings.TrimLeft(prose.FirstLine(e.Body), "# "))
	e.Description = prose.Shorten(prose.OneLine(description), 100)
	return nil
}

func (e Entry) field(key string) string {
	text, _ := e.fields[key].(string)
	return strings.TrimSpace(text)
}

// choice reads a field that has a few spellings for each of two values.
func (e *Entry) choice(key string, no, yes []string) bool {
	value := typed.Key(e.field(key))
	if e.fields[key] != nil && e.Broken == nil && !slices.Contains(slices.Concat(no, yes), value) {
		e.Broken = fmt.Errorf("%s must be %s or %s", key, strings.ReplaceAll(no[0], "_", "-"), yes[0])
	}
	return slices.Contains(yes, value)
}

func (e Entry) entry() Entry { return e }

// Find picks an agent or skill by its name, in any letter case, and explains a broken one.
func Find[T interface{ entry() Entry }](kind string, all []T, name string) (found T, err error) {
	var names []string
	for _, candidate := range all {
		switch entry := candidate.entry(); {
		case !strings.EqualFold(entry.Name, name):
			names = append(names, entry.Name)
		case entry.Broken != nil:
			return found, fmt.Errorf("%s cannot be used: %w", entry.File, entry.Broken)
		default:
			return candidate, nil
		}
	}
	return found, fmt.Errorf("there is no %s %q; there are: %s", kind, name, cmp.Or(strings.Join(names, ", "), "none"))
}

// Lenses returns the project's notes for the assistant, within limit bytes, and the files that they come from.
func (l Library) Lenses(limit int) (notes string, files []string) {
	names := slices.Concat([]string{"lens.md", ".prism/lens.md"},
		slices.DeleteFunc(markdownIn(l.Project, ".prism"), func(name string) bool { return name == ".prism/lens.md" }))
	limit = min(limit, largestFile)
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(l.Project, name)); err != nil {
			continue
		}
		text, cut, err := l.read(l.Project, name)
		room := max(limit-len(notes), 0)
		switch text = strings.TrimSpace(text); {
		case err != nil:
			name += " (left out: " + err.Error() + ")"
		case cut || len(text) > room:
			text, name = prose.Head(text, room), name+" (cut short)"
		}
		if files = append(files, name); text != "" {
			notes += text + "\n\n"
		}
	}
	return strings.TrimSpace(notes), files
}
