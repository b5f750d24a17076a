package memory

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"prism/internal/lists"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
)

// A project's ID comes from its origin or its path, and either can change. So each clone keeps a claim, which names
// the project that it last was, and each project keeps a list of its clones' claims. When the two IDs differ, the
// memory follows the clone.

// readID is the ID in a claim, or "".
func readID(claim string) string {
	id, _ := os.ReadFile(claim) // a clone that never used the memory has none
	if _, err := hex.DecodeString(string(id)); err != nil {
		return ""
	}
	return string(id)
}

func (p Project) clonesDir() string { return filepath.Join(p.dir(), "clones") }

// registerClone makes this clone one of an enrolled project's.
// A sandbox may forbid that, and every later command tries again.
func (p Project) registerClone() {
	if p.claim == "" || !p.Enrolled() {
		return
	}
	entry := filepath.Join(p.clonesDir(), digest(p.claim))
	if _, err := os.Stat(entry); err != nil && os.MkdirAll(p.clonesDir(), 0o700) == nil {
		_ = maybe.WriteFile(entry, []byte(p.claim), 0o600)
	}
	if readID(p.claim) != p.ID {
		_ = maybe.WriteFile(p.claim, []byte(p.ID), 0o644)
	}
}

// earlier is the project whose memory has yet to follow this clone, or else the project itself.
func (p Project) earlier() Project {
	before := Project{ID: readID(p.claim), Name: p.Name, Root: p.Root, claim: p.claim}
	if before.ID == "" || before.ID == p.ID || !before.Enrolled() || p.isStrangerTo(before) {
		return p
	}
	return before
}

// isStrangerTo reports whether the clone has gone from one remote to another that has a memory of its own, with
// nothing to say that they are one project. The address may be a slip, and mixed memories cannot be parted.
func (p Project) isStrangerTo(before Project) bool {
	return p.Enrolled() && p.Remote != "" && before.ID != p.pathID && !p.descendsFrom(before) && !before.descendsFrom(p)
}

// ancestorMark marks that a project's memory began as another's.
func (p Project) ancestorMark(other Project) string { return filepath.Join(p.dir(), "from-"+other.ID) }

func (p Project) descendsFrom(other Project) bool {
	_, err := os.Stat(p.ancestorMark(other))
	return err == nil
}

// hasOtherClones reports whether a clone besides this one still is this project.
func (p Project) hasOtherClones() bool {
	return slices.ContainsFunc(filesIn(p.clonesDir(), -1), func(entry string) bool {
		claim, _ := os.ReadFile(entry)
		return string(claim) != p.claim && readID(string(claim)) == p.ID
	})
}

// follow brings the earlier project's memory to this one. Where another clone still uses it, it stays as it is and
// its engrams are copied: the two may have become different projects. Doing it twice changes nothing.
func (m *Memory) follow(ctx context.Context) error {
	lock := flock.New(Data("follow.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	earlier := m.Project.earlier()
	if earlier.ID == m.Project.ID {
		return nil // another process was first
	}
	unregistered := m.Project
	unregistered.claim = "" // the claim changes last, so that the next command finishes an interrupted move
	from, to := m.Of(earlier), m.Of(unregistered)
	defer from.Close()
	defer to.Close()
	if err := from.Collect(ctx); err != nil {
		return err
	}
	if !unregistered.Enrolled() {
		if err := to.inherit(ctx, earlier); err != nil {
			return err
		}
	}
	stays := earlier.hasOtherClones()
	err := to.write(ctx, func(tx *sql.Tx) error {
		if err := to.adoptEngrams(ctx, tx, earlier.ID, stays); err != nil || stays {
			return err
		}
		return to.adoptRest(ctx, tx, earlier.ID)
	})
	if err != nil {
		return err
	}
	if m.Project.registerClone(); stays {
		return nil
	}
	return os.RemoveAll(earlier.dir())
}

// inherit enrols a new project as another's descendant. Only a new one takes over the consent to capture.
func (m *Memory) inherit(ctx context.Context, earlier Project) error {
	if err := os.MkdirAll(m.Project.ancestorMark(earlier), 0o700); err != nil || !earlier.Capturing() {
		return err
	}
	return m.SetCapture(ctx, true)
}

// adoptEngrams moves or copies another project's engrams into this one. Two with the same text and state become one.
func (m *Memory) adoptEngrams(ctx context.Context, tx *sql.Tx, project string, copying bool) error {
	const owned = visible + "AND project = ?1"
	theirs, err := query(ctx, tx, m.scanner(), owned+" ORDER BY n", project)
	own, ownErr := query(ctx, tx, m.scanner(), owned, m.Project.ID)
	taken, byText := lists.Set(idsOf(own)), map[[3]string]Engram{}
	for _, e := range own {
		byText[[3]string{e.Model, e.Text, string(e.State)}] = e
	}
	err = cmp.Or(err, ownErr)
	for i := 0; i < len(theirs) && err == nil; i++ {
		e := theirs[i]
		if twin, known := byText[[3]string{e.Model, e.Text, string(e.State)}]; known {
			twin.absorb(e)
			twin.Details = cmp.Or(twin.Details, e.Details)
			err = m.save(ctx, tx, &twin)
			continue
		}
		for taken[e.ID] {
			e.ID += fmt.Sprint("-", e.row)
		}
		if taken[e.ID] = true; copying {
			e.row = 0
		}
		err = m.save(ctx, tx, &e)
	}
	return err
}

// adoptRest takes over the other rows of a project that nobody uses any more, but for those that this one has too.
func (m *Memory) adoptRest(ctx context.Context, tx *sql.Tx, project string) (err error) {
	for _, table := range ownedTables {
		if table != "engrams" {
			err = errors.Join(err,
				exec(ctx, tx, "UPDATE OR IGNORE "+table+" SET project = ? WHERE project = ?", m.Project.ID, project))
		}
		err = errors.Join(err, exec(ctx, tx, "DELETE FROM "+table+" WHERE project = ?", project))
	}
	return errors.Join(err, exec(ctx, tx, "DELETE FROM projects WHERE id = ?", project))
}
