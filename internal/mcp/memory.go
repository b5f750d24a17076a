package mcp

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"prism/internal/memory"
	"prism/internal/typed"
)

const usualLimit, largestLimit = 5, 50

type searchInput struct {
	Query string `json:"query"`
	Limit int    `json:"limit,omitempty"`
}

type getInput struct {
	ID string `json:"id"`
}

type relevantInput struct {
	File   string `json:"file_path,omitempty"`
	Domain string `json:"domain,omitempty" jsonschema:"such as go, react, database or infra"`
	Limit  int    `json:"limit,omitempty"`
}

type recordInput struct {
	Text string `json:"text"`
	Kind string `json:"kind,omitempty" jsonschema:"preference (the default), correction, solution, domain_fact, error_recipe or procedure"` //nolint:lll // a tag cannot be wrapped
}

func addMemory(s *sdk.Server) {
	addTool(s, "prism_search",
		"Search what this team has learned. Use it on an error, or before working in unfamiliar code.",
		true, withMemory(search))
	addTool(s, memory.GetTool, "Read one engram whole, by the ID that a search gave.", true, withMemory(get))
	addTool(s, "prism_relevant", "List what this team has learned about a file or a domain.", true, withMemory(relevant))
	addTool(s, "prism_record",
		"Save a correction or a hard-won finding for later sessions. It is reviewed before it becomes a rule.",
		false, withMemory(record))
}

// reader is a project's memory, as one client reads it.
type reader struct {
	*memory.Memory
	client string
}

func withMemory[Input any](answer func(context.Context, reader, Input) (string, error)) toolFunc[Input] {
	return func(ctx context.Context, c call, input Input) (string, error) {
		m, err := memory.Open(c.dir)
		if err != nil {
			return "", err
		}
		defer m.Close()
		return answer(ctx, reader{m, c.client}, input)
	}
}

func clampLimit(limit int) int { return min(cmp.Or(max(limit, 0), usualLimit), largestLimit) }

func search(ctx context.Context, r reader, input searchInput) (string, error) {
	found, err := r.Search(ctx, input.Query, clampLimit(input.Limit))
	return r.list(ctx, "prism_search", input.Query, found, err)
}

func relevant(ctx context.Context, r reader, input relevantInput) (string, error) {
	file := input.File
	if inside, err := filepath.Rel(r.Project.Root, file); err == nil { // the folders above the project say nothing
		file = inside
	}
	found, err := r.Relevant(ctx, memory.Topic{Files: []string{file}, Domain: input.Domain}, clampLimit(input.Limit))
	return r.list(ctx, "prism_relevant", strings.TrimSpace(file+" "+input.Domain), found, err)
}

func (r reader) list(ctx context.Context, tool, query string, found []memory.Engram, err error) (string, error) {
	if err != nil {
		return "", err
	}
	_ = r.Retrieved(ctx, r.client, tool, query, found) // a sandbox may keep the store read-only, and the answer stands
	return memory.Hits(found), nil
}

func get(ctx context.Context, r reader, input getInput) (string, error) {
	engram, err := r.Get(ctx, input.ID)
	if err == nil && engram.State == memory.Archived {
		err = fmt.Errorf("%s was forgotten or has lapsed", engram.ID)
	}
	if err != nil {
		return "", err
	}
	_ = r.Retrieved(ctx, r.client, memory.GetTool, input.ID, []memory.Engram{engram}) // as in list
	return engram.Markdown(), nil
}

func record(ctx context.Context, r reader, input recordInput) (string, error) {
	stored, err := r.Record(ctx, input.Text, memory.Kind(typed.Key(input.Kind)))
	if stored.Known {
		return "already_exists: " + stored.ID, err
	}
	return "created: " + stored.ID +
		". It can be searched now, and becomes a standing rule only once it passes review.", err
}
