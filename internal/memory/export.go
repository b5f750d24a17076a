package memory

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"prism/internal/fault"
)

// Exported is what an export left in its folder.
type Exported struct {
	// Files hold the active and proposed engrams.
	Files []string `json:"files"`
	// Withdrawn are earlier exports that now say that their engram is archived.
	Withdrawn []string `json:"withdrawn"`
	// Others are Markdown files of which the memory knows nothing. They stay, and an import would read them.
	Others []string `json:"others"`
}

// Export writes the active and proposed engrams into a folder, one file each, and brings earlier exports up to date.
// It writes nothing if a file is in the way whose text the memory does not hold.
func (m *Memory) Export(ctx context.Context, dir string) (Exported, error) {
	exported := Exported{Files: []string{}, Withdrawn: []string{}, Others: []string{}}
	engrams, err := m.List(ctx, Active, Proposed, Archived)
	if err != nil {
		return exported, err
	}
	held, current, stale := byContent(engrams), map[string]bool{}, map[string]Engram{}
	for _, e := range engrams {
		file := filepath.Join(dir, string(e.Scope), e.ID+".md")
		data, _ := os.ReadFile(file) // what cannot be read is missing, or fails below
		upToDate := string(data) == e.Markdown()
		replaceable := upToDate || len(data) > 0 && m.holdsTextOf(data, e, held)
		switch {
		case e.State == Archived && !replaceable:
			continue
		case e.State == Archived:
			exported.Withdrawn = append(exported.Withdrawn, file)
		case len(data) > 0 && !replaceable:
			return Exported{}, &fault.Failure{
				Err:    fmt.Errorf("nothing was exported: %s has a text that this project's memory does not", file),
				Remedy: "import that file and export again, move it away, or name another folder",
			}
		default:
			exported.Files = append(exported.Files, file)
		}
		if current[file] = true; !upToDate {
			stale[file] = e
		}
	}
	for file, e := range stale {
		err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(e.Markdown()), 0o644))
		if err != nil {
			return Exported{}, err
		}
	}
	files, _ := markdownFiles(dir) // with nothing to export there may be no folder
	exported.Others = append(exported.Others, slices.DeleteFunc(files, func(file string) bool { return current[file] })...)
	return exported, nil
}

// holdsTextOf reports whether writing an engram over a file would lose no text.
func (m *Memory) holdsTextOf(data []byte, e Engram, held map[content][]Engram) bool {
	note, err := parseNote("", data)
	if err != nil {
		return false
	}
	sameText := note.content() == e.content() // before cleaning, whose rules may be newer than the engram
	cleaned, _ := m.Complete(note.Engram)     // a text that is unfit is in no engram
	return sameText || len(held[cleaned.content()]) > 0
}
