package engine

import (
	"context"
	"time"

	"prism/approval"
	"prism/beads"
	"prism/internal/local"
	"prism/lifecycle"
)

// origin says where a plan's approval came from. It is settled once, since the evidence may not last: a file can be
// removed, and a person's own approval can be exported and committed.
type origin string

const (
	fromPeople     origin = "people" // who work on this store
	fromRepository origin = "repository"
)

// origins is in git's own folder, which no clone can fill and all work trees share.
func (e *Engine) origins() local.Dir { return local.Dir(e.Repo.Common) }

// originFile names a grant's record. A plan that a person has approved stays approved, whoever else signs it.
func originFile(grant approval.Grant, from origin) string {
	if from == fromPeople {
		return "approvals/" + local.Key(grant.Sum)
	}
	return "approvals/" + local.Key(grant.Sum, grant.At.UTC().String())
}

// witness marks the grant of an approval as the one that a person is giving now.
func (f *facts) witness(event lifecycle.Event) lifecycle.Event {
	approve, approves := event.(lifecycle.Approve)
	if !approves {
		return event
	}
	if approve.Grant.At.IsZero() {
		approve.Grant.At = time.Now().UTC()
	}
	f.witnessed = approve.Grant.At
	return approve
}

// cameWithRepository reports whether a grant is one that git brought, of a plan that no person here has approved.
func (f *facts) cameWithRepository(item string, grant approval.Grant) bool {
	store, isBeads := f.Store.(*beads.Store)
	if !isBeads || store.OnSharedServer() {
		return false
	}
	witnessed := !f.witnessed.IsZero() && grant.At.Equal(f.witnessed)
	for _, from := range []origin{fromPeople, fromRepository} {
		if _, settled := local.Read[origin](f.origins(), originFile(grant, from)); settled && !witnessed {
			return from == fromRepository
		}
	}
	from := fromPeople
	if !witnessed {
		var err error
		// A sandbox may keep git's folder read-only, so the cache has the answer too.
		from, err = fromStore(f.Engine, "origin-"+local.Key(grant.Sum, grant.At.String()), "", func() (origin, error) {
			return f.trace(f.ctx, store, item, grant)
		})
		if f.fail(err); err != nil {
			return true
		}
	}
	_ = local.Write(f.origins(), originFile(grant, from), from) // failing that, it is traced again
	return from == fromRepository
}

// trace finds the origin of a grant. One that was imported counts unless git holds it, or once did.
func (e *Engine) trace(ctx context.Context, store *beads.Store, item string, grant approval.Grant) (origin, error) {
	if recorded, err := store.Recorded(ctx, item, grant); recorded || err != nil {
		return fromPeople, err
	}
	for _, remote := range store.Remotes() {
		if remote.Within(e.Repo.Main) || remote.Within(e.Repo.Root) {
			return fromRepository, nil
		}
		if pulled, err := store.InStepWith(ctx, remote, item); pulled || err != nil {
			return fromPeople, err
		}
	}
	if held, err := e.Repo.EverHeldInJSON(ctx, grant.Sum); held || err != nil {
		return fromRepository, err
	}
	return fromPeople, nil
}
