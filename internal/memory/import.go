package memory

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prism/internal/fault"
)

// Import is what became of one file.
type Import struct {
	Stored
	// Namesake is the other engram whose ID the file would have had.
	Namesake string `json:"namesake,omitempty"`
	// EarlierText is the archived engram that keeps the text which the file has replaced.
	EarlierText string `json:"earlier_text,omitempty"`
}

// Import reads engrams from Markdown files and folders of them: all, or none if any is faulty.
// No text is lost, and nothing that was archived becomes active again.
func (m *Memory) Import(ctx context.Context, paths ...string) ([]Import, error) {
	notes, err := m.readNotes(paths)
	if err != nil {
		return nil, err
	}
	// An ID that a file states must not go to one that only has it for a name.
	slices.SortStableFunc(notes, func(a, b note) int {
		return slices.Index([]bool{a.statesID, true}, true) - slices.Index([]bool{b.statesID, true}, true)
	})
	var imports []Import
	err = m.change(ctx, func(tx *sql.Tx) error {
		engrams, err := query(ctx, tx, m.scanner(), visible, m.Project.ID)
		held := byContent(engrams)
		for i := 0; i < len(notes) && err == nil; i++ {
			var imported Import
			imported, err = m.importNote(ctx, tx, notes[i], held[notes[i].content()])
			imports = append(imports, imported)
			if !imported.Known && imported.State != Archived { // it may have been taught again, under another ID
				held[imported.content()] = append(held[imported.content()], imported.Engram)
			}
		}
		return err
	})
	return imports, err
}

// importNote stores one note. Twins are the engrams that said the same when the import began.
func (m *Memory) importNote(ctx context.Context, tx *sql.Tx, n note, twins []Engram) (imported Import, err error) {
	holders, err := m.withID(ctx, tx, n.ID)
	if err != nil {
		return imported, err
	}
	holder := first(where(holders, func(e Engram) bool { return e.Scope == n.Scope }))
	twin := first(union(
		where(twins, func(e Engram) bool { return e.ID == n.ID || strings.HasPrefix(e.ID, n.ID+"-") }),
		where(twins, func(e Engram) bool { return e.State == Archived })))
	switch imported.Engram = n.Engram; {
	case holder.row != 0 && holder.content() == n.content():
		imported.merge(holder)
	case twin.row != 0:
		if twin, err = m.byRow(ctx, tx, twin.row); err == nil { // an earlier file may have changed it
			imported.merge(twin)
		}
	case holder.row != 0 && n.isEditOf(holder):
		earlier := holder
		earlier.row, earlier.State = 0, Archived
		if earlier.ID, err = m.freeID(ctx, tx, holder.ID); err == nil {
			err = m.save(ctx, tx, &earlier)
		}
		imported.EarlierText = earlier.ID
		imported.merge(holder)
	case holder.row != 0:
		imported.Namesake = holder.ID
		imported.ID, err = m.freeID(ctx, tx, n.ID)
	}
	if err != nil {
		return imported, err
	}
	err = m.save(ctx, tx, &imported.Engram)
	return imported, err
}

// isEditOf tells a file that rewords an engram from one that has its ID by chance: from its name,
// or because another memory made that ID on another day, or from a text that differs only in its signs.
func (n note) isEditOf(e Engram) bool {
	otherOrigin := n.statesCreated && n.Created != e.Created || Slug(n.Text) == Slug(e.Text) && n.Trigger != e.Trigger
	return n.statesID && !otherOrigin
}

// merge makes the import an update of an engram that the memory has.
func (i *Import) merge(known Engram) {
	i.Known, i.row, i.ID = true, known.row, known.ID
	i.absorb(known)
	if known.ArchivedOn != "" || known.State == Active && i.State == Proposed {
		i.State, i.ArchivedOn = known.State, known.ArchivedOn
	}
	if i.Source == Imported && known.isByPerson() {
		i.Source = known.Source
	}
	if len(i.Evidence) == 0 {
		i.Evidence = known.Evidence
	}
}

// absorb takes over the standing of another copy of the engram, wherever that is higher.
func (e *Engram) absorb(known Engram) {
	e.Created, e.Pinned, e.Base = min(e.Created, known.Created), e.Pinned || known.Pinned, max(e.Base, known.Base)
	e.EvidenceCount = max(e.EvidenceCount, known.EvidenceCount)
	e.Successes, e.Failures = max(e.Successes, known.Successes), max(e.Failures, known.Failures)
	e.LastUsed, e.LastObserved = max(e.LastUsed, known.LastUsed), max(e.LastObserved, known.LastObserved)
}

// markdownFiles lists those in a folder and below it. A file that is named counts whatever its extension.
func markdownFiles(top string) (files []string, err error) {
	if info, err := os.Stat(top); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return []string{top}, nil
	}
	// The separator leads into a folder that is a link.
	err = filepath.WalkDir(top+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), "._") { // macOS keeps a file's attributes there
			return err
		}
		if slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(file))) {
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

func (m *Memory) readNotes(paths []string) (notes []note, err error) {
	var problems []fault.Problem
	holders := map[string]string{}
	for _, top := range paths {
		files, err := markdownFiles(top)
		if err != nil {
			return nil, &fault.Failure{Err: err, Remedy: "name a Markdown file, or a folder of them"}
		}
		for _, file := range files {
			n, unfit := m.readNote(file)
			if name := filepath.Join(string(n.Scope), n.ID); unfit == nil && n.statesID {
				if holders[name] = cmp.Or(holders[name], file); holders[name] != file {
					unfit = fmt.Errorf("%s has the ID %s too: give one of them another `id`", holders[name], n.ID)
				}
			}
			if notes = append(notes, n); unfit != nil {
				problems = append(problems, fault.Problem{Path: file, Message: strings.ReplaceAll(unfit.Error(), "\n", "; ")})
			}
		}
	}
	if len(problems) > 0 || len(notes) == 0 {
		return nil, &fault.Refusal{
			Code: fault.UnfitText, Remedy: "mend or leave out each, and import again", Problems: problems,
			Message: fmt.Sprintf("nothing was imported: of %d Markdown files, %d are faulty", len(notes), len(problems)),
		}
	}
	return notes, nil
}

func (m *Memory) readNote(file string) (note, error) {
	const largest = 256 << 10
	if info, err := os.Stat(file); err == nil && (info.Size() > largest || !info.Mode().IsRegular()) {
		return note{}, fmt.Errorf("it is not a file of at most %d KiB", largest>>10)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return note{}, err
	}
	n, err := parseNote(file, data)
	if err != nil {
		return n, err
	}
	n.LastUsed = min(n.LastUsed, m.today())
	n.Engram, err = m.Complete(n.Engram)
	return n, err
}
