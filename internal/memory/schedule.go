package memory

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"

	"prism/internal/config"
	"prism/internal/process"
)

// Background extractions are spaced by at least pause, which doubles with each failure in a row.
const (
	pause        = 5 * time.Minute
	longestPause = 6 * time.Hour
)

// Backoff says when the next background extraction may start.
type Backoff struct {
	Until    time.Time `json:"until"`
	Failures int       `json:"failures"`
}

func (p Project) backoffFile() string { return filepath.Join(p.dir(), "backoff.json") }

// Backoff is zero if nothing holds extraction back.
func (p Project) Backoff() (backoff Backoff) {
	if data, err := os.ReadFile(p.backoffFile()); err == nil {
		_ = json.Unmarshal(data, &backoff) // it holds nothing worth keeping
	}
	return backoff
}

// Postpone holds background extraction back, for longer the more often it has failed in a row.
func (m *Memory) Postpone(failures int) error {
	const mostDoublings = 10
	backoff := Backoff{m.Now().Add(min(pause<<min(failures, mostDoublings), longestPause)), failures}
	if err := m.Enrol(); err != nil {
		return err
	}
	return maybe.WriteFile(m.Project.backoffFile(), []byte(encode(backoff)), 0o600)
}

// Resume lets background extraction start again at once.
func (m *Memory) Resume() error { return os.RemoveAll(m.Project.backoffFile()) }

// extractIfDue starts `prism extract --background` once the inbox is full or holds a lesson. It opens no store.
func (m *Memory) extractIfDue() error {
	threshold := int(m.Settings.Number(config.ExtractThreshold))
	due := func() bool {
		return threshold > 0 && m.Now().After(m.Project.Backoff().Until) &&
			(len(filesIn(m.Project.inbox(), threshold)) == threshold || len(m.Project.lessonFiles(1)) > 0)
	}
	if !m.Project.Capturing() || !due() {
		return nil
	}
	// Of many hooks at once, one starts it. In a sandbox none can, and the next hook, which runs outside, does.
	lock := flock.New(m.Project.captureFile())
	defer lock.Close()
	if first, _ := lock.TryLock(); !first || !due() || m.Postpone(m.Project.Backoff().Failures) != nil {
		return nil
	}
	return process.StartSelf(m.Project.Root, "extract", "--background")
}
