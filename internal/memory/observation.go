package memory

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"prism/internal/prose"
	"prism/internal/secret"
)

// Event is what an observation is of.
type Event string

// The events.
const (
	ToolStart     Event = "tool_start"
	ToolEnd       Event = "tool_end"
	ToolRejected  Event = "tool_rejected"
	UserGuidance  Event = "user_guidance"
	UserQuery     Event = "user_query"
	AssistantText Event = "assistant_text"
	Insight       Event = "session_insight"

	PlanRefined   Event = "plan_refined"
	ReviewFinding Event = "review_finding"
	VerifyGap     Event = "verify_gap"
	Reopened      Event = "reopened"
	// StoryVerified is not stored: it counts a success for each engram that bears on its text.
	StoryVerified Event = "story_verified"
)

// FromLifecycle is the source of the observations that Prism makes itself. Any other source is a host.
const FromLifecycle = "lifecycle"

// Spoken reports whether the event is a person's own words.
func (e Event) Spoken() bool {
	return e == UserGuidance || e == UserQuery || e == PlanRefined || e == Reopened
}

// Setback reports whether the event is work being sent back.
func (e Event) Setback() bool {
	return e == PlanRefined || e == ReviewFinding || e == VerifyGap || e == Reopened
}

// Observation is one thing that happened in a session.
type Observation struct {
	ID      int64     `json:"id,omitempty"`
	At      time.Time `json:"at"`
	Session string    `json:"session"`
	Source  string    `json:"source"`
	Event   Event     `json:"event"`
	// Tool is the tool called, or the type of an insight. Call is the host's ID for the call.
	Tool string `json:"tool,omitempty"`
	Call string `json:"call,omitempty"`
	Text string `json:"text"`
}

// key is the same each time that one thing is reported. For a call with an ID it starts with callKey.
func (o Observation) key() string { return o.callKey() + digest(o.Tool, o.Text) }

func (o Observation) callKey() string { return digest(o.Session, string(o.Event), o.Call) }

// The most characters that are kept of a tool's input or output, and of what someone said.
const (
	longestToolText = 2000
	longestSpeech   = 20_000
)

// CleanObservation scrubs and cuts an observation, and reports whether it may be stored.
func (m *Memory) CleanObservation(o Observation) (Observation, bool) {
	longest := longestSpeech
	if o.Event == ToolStart || o.Event == ToolEnd || o.Event == ToolRejected {
		longest = longestToolText
	}
	// Scrubbing sees past the cut, so that a secret which spans it is still known for one.
	const margin = 1000
	o.Text = prose.Shorten(m.Scrub(fmt.Sprintf("%.*s", longest+margin, strings.TrimSpace(o.Text))), longest)
	return o, o.Text != "" && m.Blocked(o.Text) == ""
}

// Said is the event for a person's message: guidance if it is short and steers.
func Said(text string) Event {
	const shortest, longest = 5, 300
	if len(text) < shortest || prose.Shorten(text, longest) != text {
		return UserQuery
	}
	steering := strings.Fields(
		"no not don dont stop wrong actually instead rather always never prefer avoid use should must")
	for word := range words(text) {
		if slices.Contains(steering, word) {
			return UserGuidance
		}
	}
	return UserQuery
}

// ToolInput lays out a tool's JSON input as `key: value` lines, with the values verbatim but for paths under root.
func ToolInput(input gjson.Result, root string) string {
	if !input.IsObject() {
		return input.String()
	}
	fields := input.Map()
	// The shortest come first, so that a file's content does not push its path past the cut.
	keys := slices.Sorted(maps.Keys(fields))
	slices.SortStableFunc(keys, func(a, b string) int { return len(fields[a].Raw) - len(fields[b].Raw) })
	var lines []string
	for _, key := range keys {
		value := fields[key].String()
		switch {
		case slices.Contains([]string{"", "[]", "{}"}, value):
			continue
		case slices.Contains([]string{"cwd", "timeout", "output_mode", "head_limit", "multiline", "-n"}, key):
			continue
		case secret.Scrub(key+"=x") != key+"=x": // unquoted, only the first word of its value would be known for a secret
			value = secret.Redacted
		case root != "" && strings.HasSuffix(strings.ToLower(key), "path"):
			value = strings.TrimPrefix(value, root+"/")
		}
		lines = append(lines, key+": "+value)
	}
	return strings.Join(lines, "\n")
}

// insert stores an admitted observation unless it is there.
// Prose and tool results are for searching and reviewing: they never await extraction.
func (m *Memory) insert(ctx context.Context, tx *sql.Tx, o Observation, mined bool) error {
	extracted := sql.NullInt64{Int64: m.Now().Unix(), Valid: o.Event == AssistantText || o.Event == ToolEnd}
	rows, err := query(ctx, tx, single[int64], `INSERT OR IGNORE INTO observations
		(project, key, session, source, event, tool, at, mined, extracted, text)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING n`,
		m.Project.ID, o.key(), o.Session, o.Source, o.Event, o.Tool, o.At.Unix(), mined, extracted, o.Text)
	if len(rows) == 0 {
		return err
	}
	return exec(ctx, tx, "INSERT INTO observation_words (rowid, body) VALUES (?, ?)", rows[0], indexed(o.Text))
}

const observationColumns = "n, at, session, source, event, tool, text"

func scanObservation(rows *sql.Rows) (o Observation, err error) {
	var at int64
	err = rows.Scan(&o.ID, &at, &o.Session, &o.Source, &o.Event, &o.Tool, &o.Text)
	o.At = time.Unix(at, 0)
	return o, err
}

func (m *Memory) observations(ctx context.Context, condition string, args ...any) ([]Observation, error) {
	return read(ctx, m, scanObservation, "SELECT "+observationColumns+" FROM observations WHERE project = ? "+condition,
		append([]any{m.Project.ID}, args...)...)
}

// LogFilter narrows Recent. Its zero fields do not.
type LogFilter struct {
	Session string
	Event   Event
}

// Recent returns the project's latest observations, oldest first.
func (m *Memory) Recent(ctx context.Context, filter LogFilter, last int) ([]Observation, error) {
	if err := m.Collect(ctx); err != nil {
		return nil, err
	}
	session := "?2 = ''"
	if filter.Session != "" {
		session = "session = ?2" // only in this form does it use the index
	}
	found, err := m.observations(ctx, "AND "+session+" AND ?3 IN ('', event) ORDER BY n DESC LIMIT ?4",
		filter.Session, filter.Event, last)
	slices.Reverse(found)
	return found, err
}

func (m *Memory) pendingCount(ctx context.Context) (int, error) {
	counts, err := read(ctx, m, single[int],
		"SELECT count(*) FROM observations INDEXED BY observations_pending WHERE project = ? AND extracted IS NULL",
		m.Project.ID)
	return first(counts), err
}
