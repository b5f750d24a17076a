package extract

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"prism/internal/fault"
	"prism/internal/memory"
	"prism/internal/prose"
	"prism/internal/worker"
)

//go:embed prompts
var prompts embed.FS

const patience = 5 * time.Minute

func prompt(name string) string {
	text, _ := prompts.ReadFile("prompts/" + name) // every test of a step reads its files
	return string(text)
}

// ask puts a step's prompt and some sections to a model without tools, in an empty folder, and decodes the answer.
func ask[Answer any](
	ctx context.Context, model worker.Worker, step string, sections ...string,
) (answer Answer, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("no reply within %s", patience))
	defer cancel()
	empty, err := os.MkdirTemp("", "prism-extract")
	if err != nil {
		return answer, err
	}
	defer os.RemoveAll(empty)
	reply, err := model.Do(ctx, worker.Request{
		Brief:  prompt(step+".md") + strings.Join(sections, ""),
		Schema: json.RawMessage(prompt(step + ".json")), Access: worker.NoTools, Dir: empty,
	})
	if err == nil && json.Unmarshal(reply.Artifact, &answer) != nil {
		err = unusable(reply.Artifact)
	}
	return answer, failed(step, err)
}

func unusable[Reply []byte | string](reply Reply) error {
	return fmt.Errorf("the reply does not fit its schema: %.120q", reply)
}

func failed(step string, err error) error {
	if err == nil {
		return nil
	}
	remedy := "nothing is lost: try again, or choose another worker with `prism config agent_backend WORKER`"
	if failure, is := errors.AsType[*fault.Failure](err); is {
		remedy = failure.Remedy
	}
	return &fault.Failure{Err: fmt.Errorf("%s: %w", step, err), Remedy: remedy}
}

// section is a heading and one line of JSON for each item, so that no text in an item can pass for the prompt's.
func section[Item any](heading string, items []Item) string {
	var out strings.Builder
	out.WriteString("\n## " + heading + "\n")
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, item := range items {
		_ = encoder.Encode(item) // a strings.Builder takes everything
	}
	return out.String()
}

func observationSection(observations []memory.Observation) string {
	type shown struct {
		ID      int64        `json:"id"`
		Session int          `json:"session"`
		Event   memory.Event `json:"event"`
		Tool    string       `json:"tool,omitempty"`
		Text    string       `json:"text"`
	}
	var lines []shown
	sessions := map[string]int{}
	for _, o := range observations {
		if sessions[o.Session] == 0 {
			sessions[o.Session] = len(sessions) + 1
		}
		if o.Event.Spoken() || o.Event == memory.AssistantText {
			o.Text = compress(o.Text)
		}
		lines = append(lines, shown{o.ID, sessions[o.Session], o.Event, o.Tool, o.Text})
	}
	return section("Observations", lines)
}

// knownSection shows the engrams that bear on each of some texts.
func (x Extractor) knownSection(ctx context.Context, texts []string) (string, error) {
	const each, most, longest = 3, 30, 400
	type shown struct {
		ID         string  `json:"id"`
		Text       string  `json:"text"`
		Confidence float64 `json:"confidence"`
		Evidence   int     `json:"evidence_count"`
	}
	var lines []shown
	seen := map[string]bool{}
	for i := 0; i < len(texts) && len(lines) < most; i++ {
		engrams, err := x.Memory.Relevant(ctx, memory.Topic{Text: texts[i]}, each)
		if err != nil {
			return "", err
		}
		for _, e := range engrams {
			if !seen[e.ID] {
				lines = append(lines, shown{e.ID, prose.Shorten(e.Line(), longest), e.Confidence, e.EvidenceCount})
				seen[e.ID] = true
			}
		}
	}
	return section("Known notes", lines), nil
}
