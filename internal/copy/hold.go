package copy //nolint:predeclared // see place.go

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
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

const stateFile = "state.json"

// state is what lies in a copy besides its tree.
type state struct {
	// Dependencies maps each to its stamp when it was copied.
	Dependencies map[string]string `json:"dependencies"`
	// Lockfiles identifies those that the work tree had then.
	Lockfiles string `json:"lockfiles"`
	// Setup identifies the commands that have prepared the copy, and Made lists what they made.
	Setup  string   `json:"setup"`
	Made   []string `json:"made"`
	Beside []string `json:"beside"`
}

// readState takes a copy with no state for a new one. Hold then removes whatever it has.
func (s *Scratch) readState() {
	data, _ := os.ReadFile(filepath.Join(s.folder, stateFile))
	if json.Unmarshal(data, &s.state) != nil || s.state.Dependencies == nil {
		s.state = state{Dependencies: map[string]string{}}
	}
}

func (s *Scratch) saveState() error {
	data, err := json.Marshal(s.state)
	return errors.Join(err, os.WriteFile(filepath.Join(s.folder, stateFile), data, 0o600))
}

// Content is what a copy is to hold.
type Content struct {
	Tree string
	// Of is the work tree whose dependencies it gets, and whose HEAD its own follows.
	Of git.Snapshot
	// Beside is what to take from the work tree although it is left out.
	Beside []record.LeftOut
	// Uncommitted leaves HEAD where the work tree has it, as a commit's hooks expect.
	Uncommitted bool
}

// Hold moves the copy to some content, writing only what differs. What earlier runs have left is removed,
// since output outlives its source.
func (s *Scratch) Hold(ctx context.Context, content Content) error {
	inner, err := s.InnerDependencies(ctx)
	if err != nil {
		return err
	}
	content.Of.Dependencies = slices.Concat(content.Of.Dependencies, inner)
	err = s.hold(ctx, content)
	if err != nil && ctx.Err() == nil { // a check, or a kill, may have left anything there
		s.state, s.synced = state{Dependencies: map[string]string{}}, false
		if err = errors.Join(s.saveState(), removeAll(s.Root), os.MkdirAll(s.Root, 0o700)); err == nil {
			err = s.hold(ctx, content)
		}
	}
	return err
}

func (s *Scratch) hold(ctx context.Context, content Content) error {
	var err error
	for _, file := range s.state.Beside {
		err = errors.Join(err, s.remove(file))
	}
	s.state.Beside = lists.Map(content.Beside, func(left record.LeftOut) string { return left.Path })
	maps.DeleteFunc(s.state.Dependencies, func(dependency, _ string) bool {
		return !slices.Contains(content.Of.Dependencies, dependency)
	})
	if err = errors.Join(err, s.saveState()); err != nil {
		return err
	}
	if err := s.Move(ctx, content.Tree, content.Of.Mark, content.Uncommitted); err != nil {
		return err
	}
	untracked, err := s.Untracked(ctx)
	kept := slices.AppendSeq(slices.Clone(s.state.Made), maps.Keys(s.state.Dependencies))
	for _, entry := range untracked {
		err = errors.Join(err, s.clean(entry, kept))
	}
	for _, file := range EnvFiles(s.origin, content.Of) { // a run may have had to do without them
		err = errors.Join(err, s.mirror(ctx, file, nil))
		beside := filepath.Join(s.Root, file)
		if info, gone := os.Lstat(beside); gone == nil && info.Mode().IsRegular() && s.isReached(file) {
			err = errors.Join(err, os.Chtimes(beside, time.Time{}, time.Now())) // Cargo rebuilds only for a newer file
		}
	}
	if err == nil && !s.synced {
		err, s.synced = s.syncDependencies(ctx, content.Of), true
	}
	for _, file := range s.state.Beside {
		err = errors.Join(err, s.mirror(ctx, file, nil))
		beside := filepath.Join(s.Root, file)
		if info, gone := os.Lstat(beside); gone == nil && info.Mode().IsRegular() && s.isReached(file) {
			err = errors.Join(err, os.Chtimes(beside, time.Time{}, time.Now())) // Cargo rebuilds only for a newer file
		}
	}
	return err
}

// remove deletes a path of the copy. It follows no link out of it.
func (s *Scratch) remove(file string) error {
	if !s.isReached(file) {
		return nil
	}
	return removeAll(filepath.Join(s.Root, file))
}

// isReached reports whether no link lies on the way to a path of the copy.
func (s *Scratch) isReached(file string) bool {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if info, err := os.Lstat(filepath.Join(s.Root, folder)); err == nil && !info.IsDir() {
			return false
		}
	}
	return true
}

// clean removes an untracked path, but for what is kept and for Cargo's folder, which knows when it is stale.
func (s *Scratch) clean(entry string, kept []string) (err error) {
	_, untagged := os.Stat(filepath.Join(s.Root, entry, "CACHEDIR.TAG"))
	switch {
	case slices.ContainsFunc(kept, func(each string) bool { return each == entry || strings.HasPrefix(entry, each+"/") }):
	case untagged == nil && path.Base(entry) == "target":
	case slices.ContainsFunc(kept, func(each string) bool { return strings.HasPrefix(each, entry+"/") }):
		inside, _ := os.ReadDir(filepath.Join(s.Root, entry)) // it may be a file by now
		for _, each := range inside {
			err = errors.Join(err, s.clean(path.Join(entry, each.Name()), kept))
		}
	default:
		err = s.remove(entry)
	}
	return err
}

func (s *Scratch) syncDependencies(ctx context.Context, of git.Snapshot) error {
	locks := s.lockfiles()
	if locks != s.state.Lockfiles {
		// Some installers give every file one fixed time, so that nothing shows which of them are new.
		for dependency := range s.state.Dependencies {
			if err := s.remove(dependency); err != nil {
				return err
			}
		}
		s.state.Lockfiles = locks
	}
	for _, dependency := range of.Dependencies {
		var leftOut []string
		for _, left := range of.Extras() {
			if change.Covers(dependency, left.Path) {
				leftOut = append(leftOut, left.Path)
			}
		}
		stamp := local.Key(append(leftOut, stampOf(filepath.Join(s.origin.Root, dependency)))...)
		if _, gone := os.Lstat(filepath.Join(s.Root, dependency)); gone == nil && stamp == s.state.Dependencies[dependency] {
			continue
		}
		if !tooLarge(filepath.Join(s.origin.Root, dependency)) {
			if err := s.mirror(ctx, dependency, lists.Set(leftOut)); err != nil {
				return err
			}
		}
		s.state.Dependencies[dependency], s.state.Setup = stamp, "" // what a setup had added to it is gone
	}
	return s.saveState()
}

var lockfileNames = strings.Fields(`package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb
	uv.lock poetry.lock pdm.lock Pipfile.lock pixi.lock requirements.txt Cargo.lock go.sum Gemfile.lock composer.lock
	mix.lock Podfile.lock gradle.lockfile`)

// lockfiles identifies those of the work tree, at its top and in the project's folder.
func (s *Scratch) lockfiles() string {
	var texts []string
	for _, folder := range lists.Unique([]string{s.origin.Root, string(s.origin.Local)}) {
		for _, name := range lockfileNames {
			text, _ := os.ReadFile(filepath.Join(folder, name)) // most are not there
			texts = append(texts, string(text))
		}
	}
	return local.Key(texts...)
}

// SetUp has commands run in a copy that they have not prepared yet, and keeps what they make.
// run reports whether one passed. After one that has not, all run again the next time.
func (s *Scratch) SetUp(ctx context.Context, commands []string, run func(command string) bool) error {
	stamp := local.Key(append(slices.Clone(commands), s.lockfiles())...)
	if len(commands) == 0 && len(s.state.Made) == 0 || stamp == s.state.Setup {
		return nil
	}
	var err error
	for _, made := range lists.Without(s.state.Made, slices.Collect(maps.Keys(s.state.Dependencies))) {
		err = errors.Join(err, s.remove(made))
	}
	before, listErr := s.Untracked(ctx)
	s.state.Made, s.state.Setup = nil, ""
	if err = errors.Join(err, listErr, s.saveState()); err != nil {
		return err
	}
	for _, command := range commands {
		if !run(command) {
			return ctx.Err()
		}
	}
	after, err := s.Untracked(ctx)
	if s.state.Made = lists.Without(after, before); len(s.state.Beside) == 0 { // or else it may owe something to them
		s.state.Setup = stamp
	}
	return errors.Join(err, s.saveState())
}
