package record

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"prism/internal/lists"
	"prism/internal/prose"
)

// Mark is a moment in a work tree, from which changes are counted.
type Mark struct {
	// Story is whose changes are counted: commits that Prism made for another are not among them.
	Story  string    `json:"story,omitempty"`
	Root   string    `json:"root"`
	Branch string    `json:"branch,omitempty"`
	Head   string    `json:"head,omitempty"`
	At     time.Time `json:"at"`
	// Modified maps each path that differs from Head to its git mode and object, or to "" if deleted.
	Modified map[string]string `json:"modified,omitempty"`
	// Staged holds the index's version of each path where that is neither Head's nor the file's. Only a base has it.
	Staged map[string]string `json:"staged,omitempty"`
	// Ignored lists what git ignored or Prism left out, dependencies and caches aside. It is nil if that is not known.
	Ignored []string `json:"ignored,omitzero"`
	// Earlier lists the branches that the work was on before Branch.
	Earlier []string `json:"earlier,omitempty"`
}

// Work is where and when a Story's changes began.
type Work struct {
	Mark
	// Holds is set on the one Story that may have uncommitted work in this work tree.
	Holds bool `json:"holds,omitempty"`
	// Provisional is set while nothing has been changed, so the work may yet begin elsewhere.
	Provisional bool `json:"provisional,omitempty"`
}

// Completion is the evidence on which Prism closed a Task.
type Completion struct {
	Tree     string `json:"tree"`
	Check    Check  `json:"check,omitzero"`
	Flaky    bool   `json:"flaky,omitempty"`
	Proof    Proof  `json:"proof"`
	Reviewed bool   `json:"reviewed,omitempty"`
	// Edits are the Task's own, in the Story's Round'th time of being open, from 0.
	Edits []Edit `json:"edits,omitempty"`
	Round int    `json:"round,omitempty"`
	// Remarks are the minor findings of the review that accepted it.
	Remarks []Finding `json:"remarks,omitempty"`
}

// Outcome is the evidence on which Prism closed a Story or an Epic.
type Outcome struct {
	Tree     string     `json:"tree"`
	Evidence []Evidence `json:"evidence,omitempty"`
	Passed   []Check    `json:"passed,omitempty"`
	Flaky    []Check    `json:"flaky,omitempty"`
	Files    []FileStat `json:"files,omitempty"`
	// Unforeseen lists those of Files that the plan did not point to.
	Unforeseen []string `json:"unforeseen,omitempty"`
	// LeftOut is what had changed, and is no part of Tree.
	LeftOut []LeftOut `json:"left_out,omitempty"`
	// Beside is set if copies could not run the checks. It lists what lay beside Tree when they passed.
	Beside []LeftOut `json:"beside,omitempty"`
	Commit Commit    `json:"commit,omitzero"`
}

// Delivery is one commit of a Story.
type Delivery struct {
	Commit string     `json:"commit"`
	Files  []FileStat `json:"files,omitempty"`
}

func (d Delivery) String() string {
	const listed = 60
	return ShortID(d.Commit) + ": " + prose.SomeOf(lists.Strings(d.Files), listed)
}

// FileStat is the size of the change to one file.
type FileStat struct {
	Path    string `json:"path"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
}

func (f FileStat) String() string { return fmt.Sprintf("%s (+%d −%d)", f.Path, f.Added, f.Removed) }

// Commit is the result of committing a Story.
type Commit struct {
	// ID is the commit that holds the change, if there is one.
	ID string `json:"id,omitempty"`
	// Altered lists the paths that a git hook changed on their way into it.
	Altered []string `json:"altered,omitempty"`
	// Reason and Command say why there is none, and how to make it.
	Reason  string `json:"reason,omitempty"`
	Command string `json:"command,omitempty"`
	// Message and Edits are what `prism commit` is to commit.
	Message string `json:"message,omitempty"`
	Edits   []Edit `json:"edits,omitempty"`
	// Head and Paths identify a commit that Prism tried and failed to make.
	Head  string   `json:"head,omitempty"`
	Paths []string `json:"paths,omitempty"`
}

// ShortID is the start of a git object's name.
func ShortID(object string) string { return object[:min(len(object), 10)] }

// Evidence is a verifier's reason to hold a requirement met.
type Evidence struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Finding is one thing that a reviewer or a verifier found wrong.
type Finding struct {
	Severity string `json:"severity,omitempty"`
	Where    string `json:"where,omitempty"`
	Text     string `json:"text"`
	Repair   string `json:"repair,omitempty"`
}

func (f Finding) String() string {
	text := f.Text
	if f.Repair != "" {
		text = prose.Sentence(text) + " Repair: " + f.Repair
	}
	return prose.When(f.Severity != "", "["+f.Severity+"] ") + prose.When(f.Where != "", f.Where+": ") + text
}

// Material reports whether the finding is one that no good verdict can go with.
func (f Finding) Material() bool { return f.Severity == "critical" || f.Severity == "major" }

// Settings are the project's choices that shape a Story. They are frozen when its plan is approved.
type Settings struct {
	Commit    string   `json:"commit"`
	Proof     string   `json:"proof"`
	Tests     []string `json:"tests,omitempty"`
	ProofTime string   `json:"proof_time,omitempty"`
	ProofEnv  string   `json:"proof_env,omitempty"`
}

// Commits reports whether Prism is to commit a verified Story.
func (s Settings) Commits() bool { return s.Commit != "never" }

// Proves reports whether a Task's check is to be tried without its change.
func (s Settings) Proves() bool { return s.Proof != "off" }

// Strict reports whether a Task must be proven, unless the plan says why it cannot be.
func (s Settings) Strict() bool { return s.Proof == "strict" }

// FaultTime is how long faults are planted for.
func (s Settings) FaultTime() time.Duration {
	length, _ := time.ParseDuration(strings.ToLower(s.ProofTime)) // the setting was checked when it was read
	return length
}

// FaultsGetEnvFiles reports whether broken code may run with the person's .env files.
func (s Settings) FaultsGetEnvFiles() bool { return s.ProofEnv == "on" }

// ChangedFrom gives each setting that differs from earlier ones, with its value.
func (s Settings) ChangedFrom(earlier Settings) []string {
	texts := func(s Settings) []string {
		return []string{
			"commit: " + s.Commit, "proof: " + s.Proof, "tests: " + prose.List(s.Tests),
			"proof_time: " + s.ProofTime, "proof_env: " + s.ProofEnv,
		}
	}
	return lists.Without(texts(s), texts(earlier))
}

// LatestFindings adds findings to those kept for the next verdict, which cannot grow without end.
func LatestFindings(kept, more []Finding) []Finding {
	const most = 20
	all := lists.Unique(slices.Concat(kept, more))
	return all[max(0, len(all)-max(most, len(more))):]
}

// FindingsText joins findings for a line of history.
func FindingsText(findings []Finding) string {
	return strings.Join(lists.Strings(findings), " ")
}
