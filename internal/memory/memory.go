// Package memory is the memory: engrams, which are short notes with a confidence, and the
// observations that they are drawn from. One SQLite file in ~/.prism/data holds every project's.
//
// A Memory sees one project and what is global. Opening one touches no database, and reading creates none.
package memory

import (
	"context"
	"database/sql"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"prism/internal/config"
	"prism/internal/lists"
)

// Memory is what one project knows. Several goroutines may use it.
type Memory struct {
	Project  Project
	Settings config.Config
	// Now is the clock.
	Now func() time.Time

	secrets, blocked func() []*regexp.Regexp

	opening sync.Mutex
	db      *sql.DB
}

// Open returns the memory of the project around a folder. Outside git that is the global one alone.
func Open(dir string) (*Memory, error) {
	settings, err := config.Load("")
	if err != nil {
		return nil, err
	}
	return For(dir, settings), nil
}

// For is Open for a caller that has read the settings.
func For(dir string, settings config.Config) *Memory {
	m := newMemory(identify(dir), settings)
	if earlier := m.Project.earlier(); earlier.ID != m.Project.ID && m.follow(context.Background()) != nil {
		m.Project = earlier // a sandbox may keep the data read-only; a later command moves it
	}
	m.Project.registerClone()
	return m
}

func newMemory(project Project, settings config.Config) *Memory {
	expressions := func(key config.Key) func() []*regexp.Regexp {
		return sync.OnceValue(func() []*regexp.Regexp {
			return lists.Map(settings.List(key), regexp.MustCompile) // the settings are checked when read
		})
	}
	return &Memory{
		Project: project, Settings: settings, Now: time.Now,
		secrets: expressions(config.ScrubPatterns), blocked: expressions(config.BlockPatterns),
	}
}

// Of returns the memory of another project, as Projects lists them. It needs a Close of its own.
func (m *Memory) Of(project Project) *Memory {
	other := newMemory(project, m.Settings)
	other.Now = m.Now
	return other
}

// Close releases the database, if it was opened.
func (m *Memory) Close() error {
	m.opening.Lock()
	defer m.opening.Unlock()
	db := m.db
	if m.db = nil; db == nil {
		return nil
	}
	return db.Close()
}

// Data is the path of something in the folder that holds all of the memory.
func Data(names ...string) string {
	return filepath.Join(append([]string{config.Home(), "data"}, names...)...)
}

// today is the local calendar day, in which confidence counts time.
func (m *Memory) today() string { return m.Now().Format(time.DateOnly) }
