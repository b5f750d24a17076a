package memory

import (
	"context"
	"strings"
)

// Totals counts a project's engrams and the global ones. The maps count the active.
type Totals struct {
	Active   int            `json:"active"`
	Proposed int            `json:"proposed"`
	Archived int            `json:"archived"`
	ByScope  map[Scope]int  `json:"by_scope"`
	ByKind   map[Kind]int   `json:"by_kind"`
	ByDomain map[string]int `json:"by_domain"`
	BySource map[Source]int `json:"by_source"`
}

func newTotals() Totals {
	return Totals{ByScope: map[Scope]int{}, ByKind: map[Kind]int{}, ByDomain: map[string]int{}, BySource: map[Source]int{}}
}

func (t *Totals) add(e Engram) {
	switch e.State {
	case Proposed:
		t.Proposed++
	case Archived:
		t.Archived++
	case Active:
		t.Active++
		t.ByScope[e.Scope]++
		t.ByKind[e.Kind]++
		t.ByDomain[e.Domain]++
		t.BySource[e.Source]++
	}
}

// Page is as much of the memory as a person can look through.
type Page struct {
	Engrams []Engram `json:"engrams"`
	// More counts those that are left out.
	More   int    `json:"more"`
	Totals Totals `json:"totals"`
}

// Browse returns what a query finds or, without one, the most confident engrams in a state.
// Each scope has its own share, so that neither crowds the other out.
func (m *Memory) Browse(ctx context.Context, query string, state State) (page Page, err error) {
	const share = 200
	if strings.TrimSpace(query) != "" {
		if page.Engrams, err = m.Search(ctx, query, share); err == nil {
			page.Totals, err = m.survey(ctx)
		}
		return page, err
	}
	in := func(scope Scope) *ranking {
		return &ranking{few: share, wants: func(e Engram) bool { return e.State == state && e.Scope == scope }}
	}
	own, global := in(InProject), in(Global)
	page.Totals, err = m.survey(ctx, own, global)
	page.Engrams = append(append([]Engram{}, own.first...), global.first...)
	page.More = own.count + global.count - len(page.Engrams)
	return page, err
}

// Summary is what `prism status` says of the memory.
type Summary struct {
	Totals
	// Top holds the engrams of the highest confidence.
	Top []Engram `json:"top"`
	// Pending counts the observations that await extraction, and Failures are the latest since one succeeded.
	Pending  int       `json:"pending"`
	Failures []Failure `json:"failures"`
}

// Summary reads the store alone: add Uncollected to Pending.
func (m *Memory) Summary(ctx context.Context) (summary Summary, err error) {
	const shown = 5
	top := &ranking{few: shown, wants: isActive}
	if summary.Totals, err = m.survey(ctx, top); err != nil {
		return summary, err
	}
	summary.Top = top.first
	if summary.Pending, err = m.pendingCount(ctx); err != nil {
		return summary, err
	}
	summary.Failures, err = events[Failure](ctx, m, failureEvent, shown,
		"AND rowid > (SELECT coalesce(max(rowid), 0) FROM events WHERE project = ?1 AND kind = '"+extractionEvent+"')")
	return summary, err
}
