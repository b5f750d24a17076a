package beads

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"prism/lifecycle/record"
)

// command is a bd command line whose texts travel in files: an argument is too short for
// some, and bd reads others, such as "-", as instructions.
type command struct {
	call
	folder string
	err    error
}

func (s *Store) write(ctx context.Context, build func(*command)) ([]byte, error) {
	folder, err := os.MkdirTemp("", "prism-bd")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	c := &command{call: call{lock: s.held}, folder: folder}
	if build(c); c.err != nil {
		return nil, c.err
	}
	c.add("--json")
	return s.run(ctx, c.call)
}

func (c *command) add(args ...string) { c.args = append(c.args, args...) }

func (c *command) file(content []byte) string {
	path := filepath.Join(c.folder, strconv.Itoa(len(c.args)))
	c.err = errors.Join(c.err, os.WriteFile(path, content, 0o600))
	return path
}

func (c *command) jsonFile(content []byte, err error) string {
	c.err = errors.Join(c.err, err)
	return c.file(content)
}

func metadata(state json.RawMessage) map[string]json.RawMessage {
	return map[string]json.RawMessage{metadataKey: state}
}

// Create stores a top-level issue, and returns it with the ID that bd chose.
func (s *Store) Create(ctx context.Context, issue record.Issue) (record.Issue, error) {
	out, err := s.write(ctx, func(c *command) {
		c.add("create", "--title="+issue.Title, "--type", issue.Type, "--priority", strconv.Itoa(issue.Priority),
			"--labels", strings.Join(issue.Labels, ","))
		c.add("--body-file", c.file([]byte(issue.Description)))
		c.add("--metadata", "@"+c.jsonFile(json.Marshal(metadata(issue.State))))
	})
	var created row
	if err == nil {
		err = json.Unmarshal(out, &created)
	}
	issue.ID, issue.Created = created.ID, created.Created
	return issue, err
}

// The rules decide what may close. Without this, bd would refuse a cancelled parent or a dropped, blocked child.
const force = "--force"

// Apply makes one write, as one transaction. It fails with ErrChanged if it sees that another came first.
func (s *Store) Apply(ctx context.Context, write record.Write) error {
	if write.Update != nil && s.noms() == "" {
		return s.updateShared(ctx, *write.Update)
	}
	if write.Update != nil {
		_, err := s.update(ctx, *write.Update, force)
		return err
	}
	_, err := s.write(ctx, func(c *command) {
		c.deadline = time.Duration(len(write.Create)+len(write.Edges)+len(write.Close)) * time.Second // on top of the usual
		if write.Create != nil {
			c.add("create", "--graph", c.jsonFile(json.Marshal(graphOf(write.Create))))
			return
		}
		c.add("batch")
		for _, id := range write.Close {
			c.stdin += fmt.Sprintf("update %q status=closed force=true\n", id)
		}
		for _, edge := range write.Edges {
			verb := "add"
			if edge.Remove {
				verb = "remove"
			}
			c.stdin += fmt.Sprintf("dep %s %q %q\n", verb, edge.From, edge.To)
		}
	})
	if err != nil && strings.Contains(err.Error(), "already exists") {
		return errors.Join(ErrChanged, err)
	}
	return err
}

// update returns the issue as it then stands, less its edges.
func (s *Store) update(ctx context.Context, update record.Update, flags ...string) (record.Issue, error) {
	out, err := s.write(ctx, func(c *command) {
		c.add("update", update.ID)
		c.add(flags...)
		if update.Title != nil {
			c.add("--title=" + *update.Title)
		}
		if update.Description != nil {
			c.add("--body-file", c.file([]byte(*update.Description)), "--allow-empty-description")
		}
		if update.Acceptance != nil {
			c.add("--acceptance=" + *update.Acceptance)
		}
		if update.Design != nil {
			c.add("--design-file", c.file([]byte(*update.Design)))
		}
		if update.Status != nil {
			c.add("--status", *update.Status)
		}
		for _, label := range update.AddLabels {
			c.add("--add-label", label)
		}
		for _, label := range update.RemoveLabels {
			c.add("--remove-label", label)
		}
		if update.State != nil {
			c.add("--metadata", "@"+c.jsonFile(json.Marshal(metadata(update.State))))
		}
	})
	if err != nil {
		return record.Issue{}, err
	}
	// bd takes an ID that it does not have for the start of another.
	var rows []row
	if err := json.Unmarshal(out, &rows); err != nil || len(rows) != 1 || rows[0].ID != update.ID {
		return record.Issue{}, fmt.Errorf("bd update %s answered for something else: %.200s", update.ID, out)
	}
	return rows[0].issue(), nil
}

type graph struct {
	Nodes []node `json:"nodes"`
}

// node names its ID and its labels, so that it is found again and inherits nothing from its parent.
type node struct {
	Key         string                     `json:"key"`
	ID          string                     `json:"id"`
	ParentID    string                     `json:"parent_id,omitempty"`
	Type        string                     `json:"type"`
	Title       string                     `json:"title"`
	Description string                     `json:"description"`
	Status      string                     `json:"status"`
	Priority    int                        `json:"priority"`
	Labels      []string                   `json:"labels"`
	Metadata    map[string]json.RawMessage `json:"metadata"`
	Deps        []dependency               `json:"deps,omitempty"`
}

type dependency struct {
	Target string `json:"target"`
}

func graphOf(issues []record.Issue) graph {
	var g graph
	for _, issue := range issues {
		n := node{
			Key: issue.ID, ID: issue.ID, ParentID: issue.ParentID, Type: issue.Type,
			Title: issue.Title, Description: issue.Description,
			Status: issue.Status, Priority: issue.Priority, Labels: slices.Clone(issue.Labels), Metadata: metadata(issue.State),
		}
		for _, target := range issue.WaitsFor {
			n.Deps = append(n.Deps, dependency{target})
		}
		g.Nodes = append(g.Nodes, n)
	}
	return g
}
