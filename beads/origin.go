package beads

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prism/approval"
	"prism/internal/confined"
)

// OnSharedServer reports whether the store is on a Dolt server that bd does not start for itself.
func (s *Store) OnSharedServer() bool {
	m, _ := s.metadata() // without it the variable alone can name a server
	return os.Getenv("BEADS_DOLT_SERVER_HOST") != "" || m.Host != "" && !strings.EqualFold(m.Mode, "embedded")
}

// Recorded reports whether an update in this clone added a grant to an issue. bd keeps an event of each update,
// which it neither pushes nor exports, and none of what an import changes.
func (s *Store) Recorded(ctx context.Context, id string, grant approval.Grant) (bool, error) {
	out, err := s.read(ctx, "history", id, "--events", "--json")
	if err != nil {
		return false, err
	}
	type event struct {
		Before string `json:"old_value"`
		After  string `json:"new_value"`
	}
	var events []event
	if err := json.Unmarshal(out, &events); err != nil {
		return false, fmt.Errorf("read the reply of bd history: %w", err)
	}
	holds := func(text string) bool {
		var issue row
		var record struct{ Approval approval.Grant }
		return json.Unmarshal([]byte(text), &issue) == nil && json.Unmarshal(issue.issue().State, &record) == nil &&
			record.Approval.Sum == grant.Sum && record.Approval.At.Equal(grant.At)
	}
	return slices.ContainsFunc(events, func(e event) bool { return holds(e.After) && !holds(e.Before) }), nil
}

// Remote is a Dolt remote of an embedded store.
type Remote struct {
	URL string
	// branch is the store's branch as it was last pushed there or pulled from there.
	branch string
}

// Remotes lists the store's Dolt remotes.
func (s *Store) Remotes() (remotes []Remote) {
	var state struct {
		Head    string
		Remotes map[string]struct{ URL string }
	}
	if noms := s.noms(); noms != "" {
		data, _ := os.ReadFile(filepath.Join(filepath.Dir(noms), "repo_state.json")) // without it there are none
		_ = json.Unmarshal(data, &state)
	}
	for name, remote := range state.Remotes {
		remotes = append(remotes, Remote{remote.URL, name + "/" + path.Base(state.Head)})
	}
	return remotes
}

// Within reports whether the remote is a folder below another.
func (r Remote) Within(folder string) bool {
	location, isLocal := strings.CutPrefix(strings.TrimPrefix(r.URL, "git+"), "file://")
	relative, err := filepath.Rel(folder, confined.RealPath(location))
	return isLocal && (err != nil || filepath.IsLocal(relative))
}

// InStepWith reports whether an issue is just as a remote had it at the last push or pull.
func (s *Store) InStepWith(ctx context.Context, remote Remote, id string) (bool, error) {
	out, err := s.read(ctx, "diff", remote.branch, "WORKING", "--json")
	switch {
	case err != nil && strings.Contains(err.Error(), "not found"): // there has been neither
		return false, nil
	case err != nil:
		return false, err
	case bytes.HasPrefix(out, []byte("No changes")): // bd says so in words, even with --json
		return true, nil
	}
	type change struct{ IssueID string }
	var changes []change
	if err := json.Unmarshal(out, &changes); err != nil {
		return false, fmt.Errorf("read the reply of bd diff: %w", err)
	}
	return !slices.Contains(changes, change{id}), nil
}
