package skills

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"prism/internal/confined"
	"prism/internal/markdown"
	"prism/internal/secret"
)

// The most that a skill may have beside its SKILL.md.
const (
	mostFiles     = 200
	mostFileBytes = 5 << 20
)

// File is a script, a reference or anything else that lies in a skill's folder.
type File struct {
	// Path is below that folder.
	Path       string `json:"path"`
	Executable bool   `json:"executable"`
	Data       []byte `json:"data"`
}

// clutter is what tools leave in a folder. It is no part of a skill.
var clutter = []string{".git", ".ds_store", "thumbs.db", "__pycache__", receiptFile}

// readFiles reads all of a skill's folder but its manifest and SKILL.md, and says what cannot travel with it.
func readFiles(project fs.FS, dir string) (files []File, unfit []string) {
	var size int64
	err := fs.WalkDir(project, dir, func(file string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(file, dir+"/")
		if err != nil || file == dir || name == manifestFile || name == contentFile {
			return err
		}
		info, err := entry.Info()
		switch isClutter := slices.Contains(clutter, strings.ToLower(entry.Name())); {
		case isClutter && entry.IsDir():
			return fs.SkipDir
		case err != nil || isClutter || entry.IsDir():
			return err
		case !info.Mode().IsRegular():
			unfit = append(unfit, name+" is a link or a special file: put a copy in its place")
			return nil
		}
		if size += info.Size(); size > mostFileBytes || len(files) == mostFiles {
			return fmt.Errorf("with %s, it has over %d files or %d MiB beside %s",
				name, mostFiles, mostFileBytes>>20, contentFile)
		}
		data, err := fs.ReadFile(project, file)
		files = append(files, File{Path: name, Executable: info.Mode()&0o100 != 0, Data: data})
		return err
	})
	if err != nil {
		return nil, append(unfit, err.Error())
	}
	return files, unfit
}

// fileHazards lists the files that could land outside the skill's folder, on one another, or be loaded by a host.
func (s Skill) fileHazards() []string {
	found := slices.Clone(s.Unfit)
	taken := map[string]bool{manifestFile: true, receiptFile: true}
	for _, file := range s.Files {
		lower := strings.ToLower(file.Path)
		inHiddenFolder := strings.Contains("/"+path.Dir(lower), "/.") && path.Dir(lower) != "."
		switch {
		case !fs.ValidPath(lower) || strings.ContainsAny(lower, `\:`) || strings.ContainsFunc(lower, unicode.IsControl):
			found = append(found, fmt.Sprintf("%q is not a path that every system can hold: rename it", file.Path))
		case inHiddenFolder || slices.Contains([]string{"skill.md", ".mcp.json", ".git"}, path.Base(lower)):
			found = append(found, file.Path+" could give a host tools or hooks: rename it, or take it out")
		case taken[lower]:
			found = append(found, file.Path+" has another file's name, but for letter case: rename it")
		}
		taken[lower] = true
	}
	return found
}

func (f File) holdsSecret() bool {
	return secret.FileName(f.Path) || secret.Holds(f.Path, f.Data) || f.isText() && secret.Suspects(string(f.Data))
}

func (f File) isText() bool { return utf8.Valid(f.Data) && bytes.IndexByte(f.Data, 0) < 0 }

// Text is all of the skill, for a person to read before agents follow it.
func (s Skill) Text() string {
	text := strings.TrimSpace(s.Content)
	for _, file := range s.Files {
		if text += "\n\nThe file " + file.Path; file.Executable {
			text += ", executable"
		}
		if file.isText() {
			text += ":\n" + markdown.Fenced("", string(file.Data))
		} else {
			text += fmt.Sprintf(": %d bytes that are not text.", len(file.Data))
		}
	}
	return text
}

// write makes a folder hold exactly this skill: the files of an earlier version go.
func (s Skill) write(root *confined.Root, dir string) error {
	entries, _ := fs.ReadDir(root.FS(), dir) // a folder that cannot be read is missing, or fails below
	err := root.MkdirAll(dir, 0o755)
	for _, entry := range entries {
		if entry.Name() != ".git" {
			err = cmp.Or(err, root.RemoveAll(path.Join(dir, entry.Name())))
		}
	}
	for _, file := range s.Files {
		name, mode := path.Join(dir, file.Path), fs.FileMode(0o644)
		if file.Executable {
			mode = 0o755
		}
		err = cmp.Or(err, root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, file.Data, mode))
	}
	return cmp.Or(err, s.writeText(root, dir))
}
