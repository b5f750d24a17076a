package promises

import (
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/testkit"
)

func TestABdThatWaitsForItsLockIsGivenUpOn(t *testing.T) {
	p := project(t)
	step := start(p)
	p.Next(step.ID) // so that it is the write that hangs
	dolt := flock.New(p.Path(".beads/embeddeddolt/app/.dolt/noms/LOCK"))
	require.NoError(t, dolt.Lock())
	p.Must("prism", "config", "bd_timeout", "2s")

	failed := submit(p, step, testkit.Spec)
	assert.Equal(t, 1, failed.Exit)
	assert.Contains(t, failed.Error.Message, "bd update did not finish within 2s")
	assert.Contains(t, failed.Error.Remedy, "end any other bd process")

	require.NoError(t, dolt.Unlock())
	p.Must("prism", "config", "bd_timeout", "1m")
	assert.Equal(t, step.Ticket, p.Next(step.ID).Ticket)
	p.Submit(step, testkit.Spec)
}
