// Package transcript mines the sessions that Claude Code, Cursor and Codex keep on disk.
package transcript

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"prism/internal/memory"
	"prism/internal/userfile"
)

// File is one transcript.
type File struct {
	Path     string         `json:"path"`
	Source   string         `json:"source"`
	Session  string         `json:"session"`
	Project  memory.Project `json:"project"`
	Size     int64          `json:"size"`
	Modified time.Time      `json:"modified"`

	format format
}

// format is where a host keeps its transcripts, and how to read a row.
type format struct {
	source, homeVariable, home string
	patterns                   []string
	read                       func(row gjson.Result, root string) []memory.Observation
}

var formats = []format{
	{"claude", "CLAUDE_CONFIG_DIR", ".claude", []string{"projects/*/*.jsonl"}, readMessage},
	{
		"cursor", "", ".cursor",
		[]string{"projects/*/agent-transcripts/*/*.jsonl", "projects/*/agent-transcripts/*.jsonl"}, readMessage,
	},
	{"codex", "CODEX_HOME", ".codex", []string{"sessions/*/*/*/rollout-*.jsonl"}, readCodex},
}

// Sources lists the hosts whose transcripts can be mined.
func Sources() (names []string) {
	for _, f := range formats {
		names = append(names, f.source)
	}
	return names
}

// Selection says which transcripts to find. Its zero value is all of one project's.
type Selection struct {
	Source     string
	Since      time.Time
	Last       int
	Everywhere bool
}

// Find lists transcripts, the newest first. It leaves out those of a folder that is in no repository, or is gone.
func Find(m *memory.Memory, selection Selection) []File {
	files := slices.DeleteFunc(onDisk(), func(file File) bool {
		return selection.Source != "" && file.Source != selection.Source || file.Modified.Before(selection.Since)
	})
	slices.SortStableFunc(files, func(a, b File) int { return b.Modified.Compare(a.Modified) })
	found := []File{}
	for _, file := range files {
		project, known := m.ProjectOf(file.introduce())
		if file.Project = project; known && (selection.Everywhere || project.ID == m.Project.ID) {
			if found = append(found, file); len(found) == selection.Last {
				break
			}
		}
	}
	return found
}

func onDisk() (files []File) {
	for _, f := range formats {
		home := cmp.Or(os.Getenv(f.homeVariable), filepath.Join(userfile.Home(), f.home))
		for _, pattern := range f.patterns {
			names, _ := fs.Glob(os.DirFS(home), pattern) // the patterns are valid
			for _, name := range names {
				path := filepath.Join(home, name)
				if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
					session := strings.TrimSuffix(filepath.Base(name), ".jsonl")
					files = append(files, File{
						Path: path, Source: f.source, Session: session, Size: info.Size(), Modified: info.ModTime(), format: f,
					})
				}
			}
		}
	}
	return files
}

// introduce returns the folder that the session worked in, and corrects the session's ID where a row gives it.
func (f *File) introduce() (dir string) {
	if before, _, isCursor := strings.Cut(filepath.ToSlash(f.Path), "/agent-transcripts/"); isCursor {
		return unslug(string(filepath.Separator), filepath.Base(before))
	}
	const openingRows = 50
	seen := 0
	_, _ = eachRow(f.Path, 0, func(row gjson.Result, _ int64) bool { // a file that cannot be read names no folder
		if row.Get("type").Str == "session_meta" {
			row = row.Get("payload")
			f.Session = cmp.Or(row.Get("session_id").Str, row.Get("id").Str, f.Session)
		}
		dir, seen = row.Get("cwd").Str, seen+1
		return dir == "" && seen < openingRows
	})
	if _, err := os.Stat(dir); err != nil {
		return ""
	}
	return dir
}

// unslug finds the folder whose path, with hyphens for all but letters and digits, is Cursor's name for a project.
func unslug(dir, slug string) string {
	entries, _ := os.ReadDir(dir) // what cannot be listed is not the way
	for _, entry := range entries {
		name := strings.Join(strings.FieldsFunc(entry.Name(), func(r rune) bool {
			return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
		}), "-")
		if name == slug {
			return filepath.Join(dir, entry.Name())
		}
		if rest, leads := strings.CutPrefix(slug, name+"-"); leads {
			if found := unslug(filepath.Join(dir, entry.Name()), rest); found != "" {
				return found
			}
		}
	}
	return ""
}
