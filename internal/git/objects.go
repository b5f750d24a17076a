package git

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"prism/internal/lists"
	"prism/internal/local"
	"prism/internal/prose"
	"prism/lifecycle/record"
)

// The folders of the local state that hold what snapshots store. Git LFS looks for the second beside the first.
const (
	objectsFolder = "objects"
	lfsFolder     = "lfs"
	keptFolder    = "kept"
)

// kept is what one Story needs of the objects.
type kept struct {
	Objects []string `json:"objects,omitempty"`
	// Edits are a closed Story's, and wait for their commit.
	Edits []record.Edit `json:"edits,omitempty"`
}

func keptFile(story string) string { return keptFolder + "/" + local.Key(story) }

// Keep saves some versions from Prune, until the Story is released.
func (r *Repo) Keep(story string, versions []version) error {
	objects := lists.Map(slices.Sorted(slices.Values(versions)), objectOf)
	if known, _ := local.Read[kept](r.Local, keptFile(story)); slices.Equal(known.Objects, objects) {
		return nil
	}
	return local.Write(r.Local, keptFile(story), kept{Objects: objects})
}

// Release lets go of all that a Story has kept, but for edits that wait for their commit.
func (r *Repo) Release(story string, awaiting []record.Edit) error {
	if len(awaiting) == 0 {
		return r.Local.Remove(keptFile(story))
	}
	objects := lists.Map(awaiting, func(edit record.Edit) string { return objectOf(edit.To) })
	for _, edit := range awaiting {
		objects = append(objects, objectOf(edit.From))
	}
	return local.Write(r.Local, keptFile(story), kept{objects, awaiting})
}

func (r *Repo) allKept() (all []kept) {
	entries, _ := os.ReadDir(r.Local.Path(keptFolder)) // there may be none
	for _, entry := range entries {
		each, _ := local.Read[kept](r.Local, keptFolder+"/"+entry.Name())
		all = append(all, each)
	}
	return all
}

func (r *Repo) awaitingCommit() []record.Edit {
	return slices.Concat(lists.Map(r.allKept(), func(each kept) []record.Edit { return each.Edits })...)
}

// Prune deletes every object of the snapshots that no Story has kept. The next snapshot makes again what it needs.
func (r *Repo) Prune() error {
	const longestWait = 90 * 24 * time.Hour // for a commit that nobody makes
	err := r.Local.Prune(keptFolder, longestWait)
	wanted := map[string]bool{}
	for _, each := range r.allKept() {
		for _, object := range lists.Without(each.Objects, []string{""}) {
			wanted[object[:2]], wanted[object] = true, true
		}
	}
	if len(wanted) == 0 {
		return errors.Join(err, r.Local.Remove(objectsFolder), r.Local.Remove(lfsFolder))
	}
	folders, _ := os.ReadDir(r.Local.Path(objectsFolder)) // there may be none
	for _, folder := range folders {
		name := objectsFolder + "/" + folder.Name()
		if !wanted[folder.Name()] {
			err = errors.Join(err, r.Local.Remove(name))
			continue
		}
		files, _ := os.ReadDir(r.Local.Path(name))
		for _, file := range files {
			if !wanted[folder.Name()+file.Name()] {
				err = errors.Join(err, r.Local.Remove(name+"/"+file.Name()))
			}
		}
	}
	return err
}

// publish puts into the repository the objects of a new commit that only snapshots have.
func (r *Repo) publish(ctx context.Context, commit, parent string) error {
	wanted := invocation{stdin: commit + "\n" + prose.When(parent != "", "^"+parent+"\n")}
	pack := []string{"pack-objects", "--revs", "--local", "--stdout", "--quiet", "--window=0"}
	err := r.throughFile(ctx, wanted, pack, func(packed io.Reader) error {
		_, err := r.run(ctx, invocation{input: packed}, "unpack-objects", "-q")
		return err
	})
	stored, _ := filepath.Glob(filepath.Join(r.Local.Path(lfsFolder), "objects", "*", "*", "*"))
	for _, object := range stored {
		content, openErr := os.Open(object)
		if err = errors.Join(err, openErr); openErr == nil {
			_, cleanErr := r.run(ctx, invocation{input: content}, "lfs", "clean")
			err = errors.Join(err, cleanErr, content.Close())
		}
	}
	return err
}
