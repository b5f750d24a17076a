package memory

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"prism/internal/fault"
	"prism/internal/lists"
)

// Export writes the active and proposed engrams into a folder, one file each, and returns the files.
// It replaces earlier exports, and writes nothing if any other file is in the way.
func (m *Memory) Export(ctx context.Context, dir string) ([]string, error) {
	engrams, err := m.List(ctx, Active, Proposed)
	files := lists.Map(engrams, func(e Engram) string { return filepath.Join(dir, string(e.Scope), e.ID+".md") })
	var stale []int
	for i, file := range files {
		data, _ := os.ReadFile(file) // what cannot be read is missing, or fails below
		if string(data) == engrams[i].Markdown() {
			continue
		}
		if fields, _, _ := FrontMatter(data); len(data) > 0 && fields["id"] != engrams[i].ID {
			return nil, &fault.Failure{Err: fmt.Errorf("nothing was exported: %s is not an earlier export", file), Remedy: "name another folder"}
		}
		stale = append(stale, i)
	}
	for _, i := range stale {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(files[i]), 0o755), os.WriteFile(files[i], []byte(engrams[i].Markdown()), 0o644)); err != nil {
			return nil, err
		}
	}
	return files, err
}

// Import reads engrams from Markdown files and folders of them: all, or none if any is faulty.
// Where the ID is known, the file gives the text, and scores, counts and days take the larger value.
func (m *Memory) Import(ctx context.Context, paths ...string) ([]Stored, error) {
	engrams, err := m.readFiles(paths)
	if err != nil {
		return nil, err
	}
	stored := []Stored{}
	err = m.change(ctx, func(tx *sql.Tx) error {
		for _, engram := range engrams {
			known, err := query(ctx, tx, m.scanner(), visible+"AND id = ? AND project = ?", m.Project.ID, engram.ID, m.owner(engram.Scope))
			if len(known) > 0 {
				engram.row = known[0].row
				engram.absorb(known[0])
			}
			if err = cmp.Or(err, m.save(ctx, tx, &engram)); err != nil {
				return err
			}
			stored = append(stored, Stored{engram, len(known) > 0})
		}
		return nil
	})
	return stored, err
}

// absorb takes over the standing of another copy of the engram, wherever that is higher.
func (e *Engram) absorb(known Engram) {
	e.Created, e.Pinned, e.Base = min(e.Created, known.Created), e.Pinned || known.Pinned, max(e.Base, known.Base)
	e.EvidenceCount, e.Successes, e.Failures = max(e.EvidenceCount, known.EvidenceCount), max(e.Successes, known.Successes), max(e.Failures, known.Failures)
	e.LastUsed, e.LastObserved = max(e.LastUsed, known.LastUsed), max(e.LastObserved, known.LastObserved)
}

func (m *Memory) readFiles(paths []string) (engrams []Engram, err error) {
	var problems []fault.Problem
	holders := map[string]string{}
	for _, top := range paths {
		err := filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || file != top && !strings.EqualFold(filepath.Ext(file), ".md") {
				return err
			}
			engram, unfit := m.readFile(file)
			if name := filepath.Join(string(engram.Scope), engram.ID); unfit == nil {
				if holders[name] = cmp.Or(holders[name], file); holders[name] != file {
					unfit = fmt.Errorf("%s has the ID %s too: give one of them another `id`", holders[name], engram.ID)
				}
			}
			if engrams = append(engrams, engram); unfit != nil {
				problems = append(problems, fault.Problem{Path: file, Message: strings.ReplaceAll(unfit.Error(), "\n", "; ")})
			}
			return nil
		})
		if err != nil {
			return nil, &fault.Failure{Err: err, Remedy: "name a Markdown file, or a folder of them"}
		}
	}
	if len(problems) > 0 || len(engrams) == 0 {
		message := fmt.Sprintf("nothing was imported: of %d Markdown files, %d are faulty", len(engrams), len(problems))
		return nil, &fault.Refusal{Code: fault.UnfitText, Message: message, Remedy: "mend or leave out each, and import again", Problems: problems}
	}
	return engrams, nil
}

func (m *Memory) readFile(file string) (Engram, error) {
	const largest = 256 << 10
	if info, err := os.Stat(file); err == nil && (info.Size() > largest || !info.Mode().IsRegular()) {
		return Engram{}, fmt.Errorf("it is not a file of at most %d KiB", largest>>10)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return Engram{}, err
	}
	engram, err := parseEngram(file, data)
	if err != nil {
		return engram, err
	}
	engram.LastUsed = min(engram.LastUsed, m.today())
	return m.Complete(engram)
}
