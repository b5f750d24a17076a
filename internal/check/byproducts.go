package check

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prism/internal/git"
	"prism/internal/lists"
	"prism/internal/local"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

const (
	byproductsFile = "byproducts"
	disturbedFile  = "checks.disturbed"
)

// Somebody may write code while a check runs. A file of code that appears beside others is taken for theirs:
// at worst the check runs again, whereas calling it a byproduct would leave it out of the commit.
var sourceExtensions = strings.Fields(`.go .py .js .jsx .mjs .cjs .ts .tsx .vue .svelte .java .kt .scala .rs .c .h .cc
	.cpp .hpp .cs .swift .rb .php .ex .exs .sh .sql .proto .css .md`)

func sources(files []string) []string {
	return lists.Filter(files, isSource)
}

func isSource(file string) bool {
	return slices.Contains(sourceExtensions, path.Ext(file))
}

// disturbance records the runs in a row during which the tree changed.
type disturbance struct {
	Runs  int      `json:"runs"`
	Paths []string `json:"paths"`
}

// Byproducts lists the files that checks have been seen to write here.
func (c Cache) Byproducts() []string {
	paths, _ := local.Read[[]string](c.Local, byproductsFile)
	return paths
}

// AddByproducts takes untracked paths out of the tree.
func (c Cache) AddByproducts(paths ...string) error {
	return local.Write(c.Local, byproductsFile, lists.Unique(append(c.Byproducts(), paths...)))
}

// ForgetByproducts drops those that are gone, so that a later Story may use their names.
func (c Cache) ForgetByproducts(root string) error {
	return local.Write(c.Local, byproductsFile, slices.DeleteFunc(c.Byproducts(), func(file string) bool {
		_, err := os.Lstat(filepath.Join(root, file))
		return err != nil
	}))
}

// compare lists the files that are new in after, and those that differ otherwise.
func compare(before, after git.Snapshot) (created, modified []string) {
	earlier, later := before.Files(), after.Files()
	for file, now := range later {
		switch then, known := earlier[file]; {
		case !known && now.Untracked:
			created = append(created, file)
		case !known || then.Now != now.Now:
			modified = append(modified, file)
		}
	}
	for file := range earlier {
		if _, still := later[file]; !still {
			modified = append(modified, file)
		}
	}
	return created, modified
}

func (j *job) writtenBetween(file string, from, until time.Time) bool {
	info, err := os.Lstat(filepath.Join(j.Repo.Root, file))
	return err == nil && info.ModTime().After(from) && !info.ModTime().After(until)
}

// rewritten lists the throwaway files that the checks wrote again, after the agent's own run had created them.
// Only the name can tell them from a generated file that the Story is meant to deliver.
func (j *job) rewritten(after git.Snapshot, until time.Time) []string {
	var files []string
	earlier := j.Tree.Files()
	for file, dirty := range after.Files() {
		if dirty.Untracked && earlier[file].Untracked && change.IsThrowaway(file) &&
			j.writtenBetween(file, j.Tree.At, until) {
			files = append(files, file)
		}
	}
	return files
}

// survey learns what the checks wrote up to a moment, and returns the tree without it.
func (j *job) survey(ctx context.Context, until time.Time) (git.Snapshot, disturbance, error) {
	after, err := j.Repo.Snapshot(ctx, j.Job.Scope)
	learned := j.rewritten(after, until)
	for _, file := range lists.Without(after.LeftOutAs(record.Overlap), j.Tree.LeftOutAs(record.Overlap)) {
		if !isSource(file) && j.writtenBetween(file, j.Tree.At, until) {
			learned = append(learned, file) // it was there before the Story, and every run writes it anew
		}
	}
	if err != nil || after.ID == j.Tree.ID && len(learned) == 0 {
		return after, disturbance{}, err
	}
	folders, err := j.Repo.Folders(ctx, j.Tree.ID)
	if err != nil {
		return after, disturbance{}, err
	}
	created, modified := compare(j.Tree, after)
	disturbed, _ := local.Read[disturbance](j.cache.Local, disturbedFile)
	for _, file := range created {
		_, inSubmodule := after.Inner[file]
		inNewFolder := !inSubmodule && !folders[path.Dir(file)]
		if j.writtenBetween(file, time.Time{}, until) && (inNewFolder || !isSource(file)) {
			learned = append(learned, file)
		} else {
			modified = append(modified, file)
		}
	}
	files := after.Files()
	for _, file := range modified {
		// Such as a coverage file that the agent's own test run created, and that every run writes anew.
		if files[file].Untracked && slices.Contains(disturbed.Paths, file) && !isSource(file) {
			learned = append(learned, file)
		}
	}
	if len(learned) > 0 {
		if after, err = j.learn(ctx, learned); err != nil || after.ID == j.Tree.ID {
			return after, disturbance{}, err
		}
	}
	slices.Sort(modified)
	disturbed = disturbance{Runs: disturbed.Runs + 1, Paths: modified}
	return after, disturbed, local.Write(j.cache.Local, disturbedFile, disturbed)
}

// learn takes some files for byproducts, and returns the tree without them.
func (j *job) learn(ctx context.Context, files []string) (git.Snapshot, error) {
	j.Job.Scope.Byproducts = slices.Concat(j.Job.Scope.Byproducts, files)
	if err := j.cache.AddByproducts(files...); err != nil {
		return git.Snapshot{}, err
	}
	return j.Repo.Snapshot(ctx, j.Job.Scope)
}

// Recover learns what a job wrote before it was killed, so that this is not taken for the agent's work.
func (r Runner) Recover(ctx context.Context) error {
	heartbeat, err := os.Stat(r.Local.Path(runningFile))
	if err != nil || r.Busy() {
		return nil //nolint:nilerr // no file, no job to recover from
	}
	if killed, known := local.Read[Activity](r.Local, runningFile); known && killed.Order.Repo.Local == r.Local {
		j := &job{Order: killed.Order, cache: Cache{r.Local}}
		_, _, err = j.survey(ctx, heartbeat.ModTime().Add(3*pollEvery))
	}
	return errors.Join(err, r.Local.Remove(runningFile), r.Local.Remove(disturbedFile))
}
