package transcript

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"prism/internal/memory"
)

// chunkBytes is how much text is stored at a time. It bounds memory, and how long readers wait for the store.
const chunkBytes = 512 << 10

// Options say how to mine.
type Options struct {
	// Force replaces what was mined before. DryRun counts what is unread, and writes nothing.
	Force, DryRun bool
}

// Mined counts the transcripts that were looked at, and the new observations in them.
type Mined struct {
	Sessions     int `json:"sessions"`
	Observations int `json:"observations"`
}

// MineAll mines the selected transcripts.
func MineAll(ctx context.Context, m *memory.Memory, selection Selection, options Options) (mined Mined, err error) {
	if !options.DryRun {
		if err := m.Collect(ctx); err != nil { // so that what hooks have captured is known, and not mined as well
			return mined, err
		}
	}
	for _, file := range Find(m, selection) {
		added, err := mine(ctx, m, file, options)
		if mined.Sessions, mined.Observations = mined.Sessions+1, mined.Observations+added; err != nil {
			return mined, err
		}
	}
	return mined, nil
}

// mine stores the observations in the part of a transcript that has not been read yet, and counts the new ones.
func mine(ctx context.Context, m *memory.Memory, file File, options Options) (added int, err error) {
	if file.Project.ID != m.Project.ID {
		m = m.Of(file.Project)
		defer m.Close()
	}
	start, err := m.MinedUpTo(ctx, file.Path)
	if options.Force || start > file.Size { // a file that has shrunk was written anew
		start = 0
	}
	if options.Force && !options.DryRun && err == nil {
		err = m.DeleteMined(ctx, file.Session)
	}
	if err != nil || start == file.Size {
		return 0, err
	}
	var chunk []memory.Observation
	size := 0
	flush := func(upTo int64) {
		count := len(chunk)
		if !options.DryRun {
			count, err = m.AddMined(ctx, file.Path, upTo, chunk)
		}
		added, chunk, size = added+count, nil, 0
	}
	end, readErr := eachRow(file.Path, start, func(row gjson.Result, end int64) bool {
		for _, o := range file.observations(m, row) {
			const overhead = 200
			chunk, size = append(chunk, o), size+len(o.Text)+overhead
		}
		if size >= chunkBytes {
			flush(end)
		}
		return err == nil && ctx.Err() == nil
	})
	if err == nil && end > start {
		flush(end)
	}
	return added, cmp.Or(err, readErr)
}

func (f File) observations(m *memory.Memory, row gjson.Result) (admitted []memory.Observation) {
	for _, o := range f.format.read(row, f.Project.Root) {
		at, err := time.Parse(time.RFC3339, row.Get("timestamp").Str)
		if o.Session, o.Source, o.At = f.Session, f.Source, at; err != nil {
			o.At = f.Modified
		}
		if o, fit := m.CleanObservation(o); fit {
			// Each is a piece of the row, and would keep all of it in memory.
			o.Text, o.Tool, o.Call = strings.Clone(o.Text), strings.Clone(o.Tool), strings.Clone(o.Call)
			admitted = append(admitted, o)
		}
	}
	return admitted
}
