package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"prism/internal/fault"
	"prism/internal/prose"
)

// listed is how many sessions have a number.
const listed = 20

// Summary describes a saved session.
type Summary struct {
	Number   int       `json:"number"`
	ID       string    `json:"id"`
	Model    string    `json:"model"`
	Messages int       `json:"messages"`
	Updated  time.Time `json:"updated"`
	Dir      string    `json:"dir"`
	Opening  string    `json:"opening"`
}

// saved lists the ID and time of every file, newest first.
func (s Store) saved() (all []Summary) {
	entries, _ := os.ReadDir(s.Folder) // without the folder there are none
	for _, entry := range entries {
		id, isSession := strings.CutSuffix(entry.Name(), extension)
		if info, err := entry.Info(); err == nil && isSession {
			all = append(all, Summary{ID: id, Updated: info.ModTime()})
		}
	}
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b Summary) int { return b.Updated.Compare(a.Updated) })
	return all
}

// Recent lists the newest sessions of all folders, without those that cannot be read.
func (s Store) Recent() []Summary {
	recent := []Summary{}
	for _, found := range s.saved() {
		if session, err := s.read(found.ID); err == nil && session.Turns() > 0 {
			found.Number, found.Model, found.Messages, found.Dir = len(recent)+1, session.Model, session.Turns(), session.Dir
			found.Opening = prose.Shorten(prose.OneLine(session.History[slices.IndexFunc(session.History, IsRequest)].Text), 40)
			recent = append(recent, found)
		}
		if len(recent) == listed {
			break
		}
	}
	return recent
}

// Latest is the ID of a folder's newest session, or "".
func (s Store) Latest(dir string) string {
	for _, found := range s.saved() {
		if s.folderOf(found.ID) == dir {
			return found.ID
		}
	}
	return ""
}

func (s Store) folderOf(id string) string {
	file, err := os.Open(s.path(id))
	if err != nil {
		return ""
	}
	defer file.Close()
	var first record
	_ = json.NewDecoder(file).Decode(&first) // a damaged file belongs to no folder
	return first.Dir
}

// Resume opens a session by its ID, or by its number in Recent.
func (s Store) Resume(which string) (*Session, error) {
	id := which
	if number, err := strconv.Atoi(which); err == nil {
		if recent := s.Recent(); number >= 1 && number <= len(recent) {
			id = recent[number-1].ID
		}
	}
	session, err := s.read(id)
	if errors.Is(err, fs.ErrNotExist) || strings.ContainsAny(id, `/\`) || err == nil && session.Dir == "" {
		return nil, &fault.Failure{Err: fmt.Errorf("there is no session %s", which), Remedy: "prism chat --sessions"}
	} else if err != nil {
		return nil, err
	}
	if err := session.open(); err != nil {
		return nil, err
	}
	_, err = session.file.WriteString("\n") // ends a line that a crash may have torn
	return session, errors.Join(err, session.answerOpenCalls())
}
