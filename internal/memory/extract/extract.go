// Package extract turns observations into engrams. A fast model proposes and a strong one judges. Neither has
// tools: they return data, which this package checks and the memory applies.
package extract

import (
	"context"
	"errors"
	"os"

	"github.com/gofrs/flock"

	"prism/internal/fault"
	"prism/internal/memory"
	"prism/internal/worker"
)

// Models are the two workers.
type Models struct{ Fast, Strong worker.Worker }

// Extractor works on one project's memory.
type Extractor struct {
	Memory *memory.Memory
	// ChooseModels returns the models for observations that come mostly from one source.
	// It is called only when there is work.
	ChooseModels func(source string) (Models, error)
}

// Counts is what a run did. Extracted is the sum of Approved, Modified and Rejected.
type Counts struct {
	Observations int `json:"observations"`
	Extracted    int `json:"extracted"`
	Approved     int `json:"approved"`
	Modified     int `json:"modified"`
	Rejected     int `json:"rejected"`
	Confirmed    int `json:"confirmed"`
	Insights     int `json:"insights"`
}

// errBusy is the failure to get the lock.
var errBusy = errors.New("another extraction is under way")

// locked does some work while no other process on this machine does.
// The lock ends with its process, so it is never stale.
func locked(work func() error) error {
	if err := os.MkdirAll(memory.Data(), 0o700); err != nil {
		return err
	}
	lock := flock.New(memory.Data("extract.lock"))
	defer lock.Close()
	if free, err := lock.TryLock(); err != nil {
		return err
	} else if !free {
		return &fault.Failure{Err: errBusy, Remedy: "run the command again when it has ended"}
	}
	return work()
}

// Busy reports whether an extraction is under way.
func Busy() bool { return errors.Is(locked(func() error { return nil }), errBusy) }

// attempt does some work under the lock. A failure is logged and backs off; what was pending stays so.
func (x Extractor) attempt(ctx context.Context, work func() error) error {
	return locked(func() error {
		err := work()
		if err == nil {
			return x.Memory.Postpone(0)
		}
		if ctx.Err() == nil {
			_ = x.Memory.Failed(ctx, err) // if the store is what failed, the caller hears of it through err
		}
		return err
	})
}

// Run extracts up to a number of batches.
func (x Extractor) Run(ctx context.Context, batches int) (counts Counts, err error) {
	err = x.attempt(ctx, func() error { return x.batches(ctx, batches, &counts) })
	return counts, err
}

// Background is what a hook starts: the reviews that are due, one batch, and maintenance.
func (x Extractor) Background(ctx context.Context) (counts Counts, err error) {
	const mostReviews = 2
	err = x.attempt(ctx, func() error {
		sessions, err := x.Memory.Unreviewed(ctx, mostReviews)
		for i := 0; i < len(sessions) && err == nil; i++ {
			err = x.review(ctx, sessions[i], &counts)
		}
		// A session that no model can review must not hold up everything else.
		err = errors.Join(err, x.batches(ctx, 1, &counts))
		_, tidying := x.Memory.Maintain(ctx)
		return errors.Join(err, tidying)
	})
	return counts, err
}

func (x Extractor) batches(ctx context.Context, most int, counts *Counts) error {
	for range most {
		batch, err := x.Memory.NextBatch(ctx)
		if err == nil {
			err = x.addRecordings(ctx, &batch)
		}
		if err != nil || len(batch.Observations)+len(batch.Candidates) == 0 {
			return err
		}
		if err := x.extractBatch(ctx, &batch); err != nil {
			return err
		}
		counts.add(batch)
	}
	return nil
}

func (x Extractor) extractBatch(ctx context.Context, batch *memory.Batch) error {
	models, err := x.ChooseModels(mainSource(batch.Observations))
	if err != nil {
		return err
	}
	if !batch.Proposed && len(batch.Observations) > 0 {
		if err := x.propose(ctx, models.Fast, batch); err != nil {
			return err
		}
		if err := x.Memory.SaveBatch(ctx, *batch); err != nil {
			return err
		}
	}
	if err := x.judge(ctx, models.Strong, batch); err != nil {
		return err
	}
	return x.Memory.ApplyBatch(ctx, batch)
}

func (c *Counts) add(batch memory.Batch) {
	c.Observations += len(batch.Observations)
	c.Extracted += len(batch.Candidates)
	c.Confirmed += len(batch.Confirmations)
	for _, candidate := range batch.Candidates {
		switch candidate.Decision.Verdict {
		case memory.Approved:
			c.Approved++
		case memory.Modified:
			c.Modified++
		case memory.Rejected:
			c.Rejected++
		}
	}
}

// mainSource is the host that most of some observations come from, or "".
func mainSource(observations []memory.Observation) (main string) {
	counts := map[string]int{}
	for _, o := range observations {
		if counts[o.Source]++; o.Source != memory.FromLifecycle && counts[o.Source] > counts[main] {
			main = o.Source
		}
	}
	return main
}
