package beads

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"prism/internal/prose"
	"prism/lifecycle/record"
)

// metadataKey is the one top-level key of an issue's metadata that Prism owns.
const metadataKey = "prism"

type row struct {
	ID           string          `json:"id"`
	Type         string          `json:"issue_type"`
	Title        string          `json:"title"`
	Description  string          `json:"description"`
	Acceptance   string          `json:"acceptance_criteria"`
	Design       string          `json:"design"`
	Status       string          `json:"status"`
	Assignee     string          `json:"assignee"`
	Priority     int             `json:"priority"`
	Created      time.Time       `json:"created_at"`
	Labels       []string        `json:"labels"`
	Parent       string          `json:"parent"`
	Metadata     json.RawMessage `json:"metadata"`
	Dependencies []struct {
		On   string `json:"depends_on_id"`
		Type string `json:"type"`
	} `json:"dependencies"`
}

func (r row) issue() record.Issue {
	issue := record.Issue{
		ID: r.ID, Type: r.Type, Title: r.Title, Description: r.Description, Acceptance: r.Acceptance, Design: r.Design,
		Status: r.Status, Assignee: r.Assignee, Priority: r.Priority, Created: r.Created,
		Labels: r.Labels, ParentID: r.Parent,
	}
	var metadata map[string]json.RawMessage
	// Metadata that is not an object is somebody else's.
	if json.Unmarshal(r.Metadata, &metadata) == nil && string(metadata[metadataKey]) != "null" {
		issue.State = metadata[metadataKey]
	}
	for _, dependency := range r.Dependencies {
		if dependency.Type == "blocks" {
			issue.WaitsFor = append(issue.WaitsFor, dependency.On)
		}
	}
	return issue
}

// All reads every issue, open or closed.
func (s *Store) All(ctx context.Context) ([]record.Issue, error) {
	return s.query(ctx, "")
}

var idRoot = prose.Pattern(`^[\w-]*`)

// Family reads the issues whose IDs share a root with this one: its Epic, Stories and Tasks, unless
// they were attached by hand. It costs the same however large the store is.
func (s *Store) Family(ctx context.Context, id string) ([]record.Issue, error) {
	return s.query(ctx, idRoot().FindString(id))
}

func (s *Store) query(ctx context.Context, idPrefix string) ([]record.Issue, error) {
	out, err := s.read(ctx, "query", `id="`+idPrefix+`*"`, "--all", "--limit", "0", "--json")
	if err != nil {
		return nil, err
	}
	var rows []row
	if err := json.Unmarshal(out, &rows); err != nil {
		return nil, fmt.Errorf("read the reply of bd query: %w", err)
	}
	issues := make([]record.Issue, 0, len(rows))
	for _, row := range rows {
		if strings.HasPrefix(row.ID, idPrefix) {
			issues = append(issues, row.issue())
		}
	}
	return issues, nil
}

// read leaves an embedded store's upkeep to the writes, which saves a quarter of the time. A store that an
// older bd wrote refuses that, and is migrated by an ordinary call.
func (s *Store) read(ctx context.Context, args ...string) ([]byte, error) {
	if s.noms() != "" {
		out, err := s.run(ctx, call{args: append(args, "--readonly")})
		if _, refused := errors.AsType[*exec.ExitError](err); !refused {
			return out, err
		}
	}
	return s.run(ctx, call{args: args})
}
