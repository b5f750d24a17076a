package memory

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/local"
)

// A hook cannot afford to open the store. It leaves each observation as a file in an inbox, named by its key,
// so that hooks need no lock and a repeated one adds nothing. Collect moves the files into the store.

func (p Project) inbox() string { return filepath.Join(p.dir(), "inbox") }

func (p Project) captureFile() string { return filepath.Join(p.dir(), "capture") }

// captureToken is random, and empty while capture is off.
func (p Project) captureToken() string {
	token, _ := os.ReadFile(p.captureFile()) // no file, no capture
	return string(token)
}

// Capturing reports whether a person has turned capture on for the project.
func (p Project) Capturing() bool { return p.captureToken() != "" }

// lessonInbox is in the work tree, where an agent's sandbox can write. No clone can guess its name and fill it.
func (p Project) lessonInbox() (tree local.Dir, folder string) {
	return local.Dir(p.Root), "inbox-" + digest(p.captureToken())
}

// SetCapture turns capture on or off.
func (m *Memory) SetCapture(ctx context.Context, on bool) error {
	switch {
	case on == m.Project.Capturing():
		return nil
	case !on:
		if err := m.Collect(ctx); err != nil {
			return errors.Join(err, os.Remove(m.Project.captureFile())) // a damaged store must not keep it on
		}
		return os.Remove(m.Project.captureFile())
	case m.Project.ID == GlobalID:
		return &fault.Failure{
			Err: errors.New("capture is for one project, and this is not a git repository"), Remedy: "git init",
		}
	}
	if err := errors.Join(m.Enrol(), os.MkdirAll(m.Project.inbox(), 0o700)); err != nil {
		return err
	}
	return os.WriteFile(m.Project.captureFile(), []byte(rand.Text()), 0o600)
}

// Observe leaves an observation in the inbox, if capture is on and the text may be stored.
func (m *Memory) Observe(o Observation) error {
	o.At = m.Now()
	o, admitted := m.CleanObservation(o)
	if !admitted || !m.Project.Capturing() {
		return nil
	}
	if o.Source == FromLifecycle {
		tree, folder := m.Project.lessonInbox()
		return local.Write(tree, filepath.Join(folder, o.key()), o)
	}
	file, err := os.OpenFile(filepath.Join(m.Project.inbox(), o.key()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(encode(o))
	return errors.Join(err, file.Close())
}

// filesIn lists some of the finished files of an inbox, which need not exist.
func filesIn(dir string, most int) []string {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(most) // an empty folder is io.EOF
	names = slices.DeleteFunc(names, func(name string) bool { return filepath.Ext(name) != "" })
	return lists.Map(names, func(name string) string { return filepath.Join(dir, name) })
}

func (p Project) lessonFiles(most int) []string {
	if p.Root == "" || !p.Capturing() {
		return nil
	}
	tree, folder := p.lessonInbox()
	return filesIn(tree.Path(folder), most)
}

// Uncollected counts the observations in the inboxes, up to a thousand each.
func (p Project) Uncollected() int {
	const most = 1000
	return len(filesIn(p.inbox(), most)) + len(p.lessonFiles(most))
}

// Collect moves the inboxes into the store. A file goes only once its observation is there.
func (m *Memory) Collect(ctx context.Context) error {
	const all = -1
	var found []Observation
	var done []string
	for _, path := range append(filesIn(m.Project.inbox(), all), m.Project.lessonFiles(all)...) {
		var o Observation
		if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &o) == nil {
			found, done = append(found, o), append(done, path)
		} else if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > time.Hour {
			done = append(done, path) // its hook died; a younger one may still be writing
		}
	}
	slices.SortStableFunc(found, func(a, b Observation) int { return a.At.Compare(b.At) })
	if err := m.store(ctx, found); err != nil {
		return err
	}
	for _, path := range done {
		_ = os.Remove(path) // another process may have been first, and collecting twice adds nothing
	}
	return nil
}

func (m *Memory) store(ctx context.Context, observations []Observation) error {
	if len(observations) == 0 {
		return nil
	}
	helped := map[string][]Engram{}
	for _, o := range observations {
		if o.Event == StoryVerified {
			var topic Topic
			err := json.Unmarshal([]byte(o.Text), &topic)
			if err != nil {
				topic.Text = o.Text // it was cut
			}
			if helped[o.Session], err = m.Relevant(ctx, topic, mostNotes); err != nil {
				return err
			}
		}
	}
	return m.write(ctx, func(tx *sql.Tx) (err error) {
		for i := 0; i < len(observations) && err == nil; i++ {
			if o := observations[i]; o.Event == StoryVerified {
				err = m.creditStory(ctx, tx, o.Session, helped[o.Session])
			} else {
				err = m.insert(ctx, tx, o, false)
			}
		}
		return err
	})
}
