package beads

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"prism/internal/process"
)

// bd serves one process at a time, and one that finds it taken backs off for up to seconds. So whoever works on the
// store shows it by a shared lock, and a watcher, which merely displays the store, keeps out of their way.

const busyPoll = 5 * time.Millisecond

func (s *Store) busyLock() *flock.Flock { return flock.New(filepath.Join(s.Dir, "prism-busy.lock")) }

// occupy sends any watcher away until release is called. It is a courtesy, so it neither fails nor waits for long.
func (s *Store) occupy(ctx context.Context) (release func()) {
	if s.watching {
		return func() {}
	}
	ctx, cancel := context.WithTimeout(ctx, 10*busyPoll)
	defer cancel()
	busy := s.busyLock()
	_, _ = busy.TryRLockContext(ctx, time.Millisecond)
	return func() { _ = busy.Close() }
}

func (s *Store) occupied() bool {
	probe := s.busyLock()
	defer probe.Close()
	free, err := probe.TryLock()
	return !free && err == nil
}

var errGaveWay = errors.New("the store is wanted")

// Watch runs a read while no other Prism process works on the store, so it never sees half of a transition.
// If one comes, the read's context ends, which kills its bd, and the read is begun again afterwards.
func (s *Store) Watch(ctx context.Context, read func(context.Context) error) error {
	if _, err := s.vet(ctx); err != nil { // the lock's file may be a link
		return err
	}
	turn, err := process.Acquire(ctx, filepath.Join(s.Dir, "prism-watch.lock"))
	if err != nil {
		return err
	}
	defer turn.Release()
	s.watching = true
	defer func() { s.watching = false }()
	for ; ctx.Err() == nil; time.Sleep(busyPoll) {
		if s.occupied() {
			continue
		}
		if err := s.untilWanted(ctx, read); !errors.Is(err, errGaveWay) {
			return err
		}
	}
	return ctx.Err()
}

func (s *Store) untilWanted(ctx context.Context, read func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done, ticks := make(chan error), time.Tick(busyPoll)
	go func() { done <- read(ctx) }()
	for {
		select {
		case err := <-done:
			return err
		case <-ticks:
			if s.occupied() {
				cancel()
				return errors.Join(errGaveWay, <-done)
			}
		}
	}
}
