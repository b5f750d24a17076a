package record

import (
	"fmt"
	"slices"

	"prism/internal/lists"
	"prism/internal/prose"
)

// Edit is what happened to one path. From and To are git's mode and object, or empty for no file.
type Edit struct {
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// PathsOf lists the path of each edit.
func PathsOf(edits []Edit) []string {
	return lists.Map(edits, func(edit Edit) string { return edit.Path })
}

// PathChoice is somebody's word on whether a file, or all in a folder, is a Story's.
type PathChoice struct {
	Path     string `json:"path"`
	Include  bool   `json:"include,omitempty"`
	ByPerson bool   `json:"by_person,omitempty"`
}

// LeftOut is a path that has changed, and is no part of a Story's tree.
type LeftOut struct {
	Path   string `json:"path"`
	Reason Reason `json:"reason"`
}

// Reason says why a path is left out. It is empty for one that is not.
type Reason string

// The reasons.
const (
	Earlier Reason = "earlier"
	// EarlierLines is a file of which only the Story's lines are taken, and Overlap one where they cannot be told apart.
	EarlierLines     Reason = "earlier_lines"
	Overlap          Reason = "overlap"
	ExcludedByPerson Reason = "excluded_by_person"
	Secret           Reason = "secret"
	Program          Reason = "program"
	Huge             Reason = "huge"
	OtherProject     Reason = "other_project"
	ExcludedByAgent  Reason = "excluded_by_agent"
	Byproduct        Reason = "byproduct"
	Ignored          Reason = "ignored"
	// IgnoredBefore is a file that the project had, such as its local settings. Copies get it as it is now.
	IgnoredBefore    Reason = "ignored_before"
	NestedRepository Reason = "nested_repository"
	// Cache is a well-known folder of dependencies or of a tool's cache that git does not ignore.
	Cache Reason = "cache"
	// Executable is a script whose mode git is set not to notice.
	Executable Reason = "executable"
	// BuildOutput and EmptyFolder are named only where a check needs them.
	BuildOutput Reason = "build_output"
	EmptyFolder Reason = "empty_folder"
)

var reasons = map[Reason]string{
	Earlier:          "edited before the Story",
	EarlierLines:     "only the lines that were edited before the Story",
	Overlap:          "edited before the Story, in the same lines",
	ExcludedByPerson: "excluded by a person",
	Secret:           "holds a secret, or is named like one",
	Program:          "a compiled program",
	Huge:             "over 10 MiB",
	OtherProject:     "in another Prism project",
	ExcludedByAgent:  "excluded by the agent",
	Byproduct:        "written by a check, or handed in as an artifact",
	Ignored:          "ignored by git",
	IgnoredBefore:    "ignored by git, and edited during the Story",
	NestedRepository: "a git repository of its own",
	Cache:            "dependencies or a cache",
	Executable:       "only its executable bit, as core.fileMode is off",
	BuildOutput:      "ignored by git, as build output",
	EmptyFolder:      "an empty folder, which git cannot hold",
}

// Words says the reason to a reader.
func (r Reason) Words() string { return reasons[r] }

func (l LeftOut) String() string {
	return l.Path + prose.When(l.Reason != "", " ("+l.Reason.Words()+")")
}

// Rejection is why a Story whose verdict passed could not be committed.
type Rejection struct {
	Kind RejectionKind `json:"kind"`
	// Hook and Said are the name and the words of a hook that refused.
	Hook string `json:"hook,omitempty"`
	Said string `json:"said,omitempty"`
	// Failed are the checks that fail on the commit. Altered lists what hooks had rewritten, and Needs what is
	// left out although it makes the difference.
	Failed  []CheckRun `json:"failed,omitempty"`
	Altered []string   `json:"altered,omitempty"`
	Needs   []LeftOut  `json:"needs,omitempty"`
	// Earlier counts the rejections before it. Repeated is set once it is a person's turn.
	Earlier  int  `json:"earlier,omitempty"`
	Repeated bool `json:"repeated,omitempty"`
}

// RejectionKind is the part of a commit that was at fault.
type RejectionKind string

// The kinds.
const (
	CodeRejected    RejectionKind = "code"
	MessageRejected RejectionKind = "message"
	BrokenByHook    RejectionKind = "broken_by_hook"
	NeedsLeftOut    RejectionKind = "needs_left_out"
	// MovedDuringHooks is for files outside the commit that changed meanwhile. No verdict has seen that.
	MovedDuringHooks RejectionKind = "moved_during_hooks"
)

// varying finds what differs between two runs of a hook that say the same: durations, times and hashes.
var varying = prose.Pattern(`(?i)\d+(?:[.,]\d+)? ?(?:[mµn]?s|sec\w*)\b|\d+:\d\d:\d\d\S*|\b[0-9a-f]{7,}\b|\d{5,}`)

// Follow makes a rejection the next after another, which may be nil. The same twice running, or any five, are enough.
func (r *Rejection) Follow(last *Rejection) {
	const most = 5
	if last != nil {
		r.Earlier = last.Earlier + 1
		r.Repeated = r.sameAs(last) || r.Earlier+1 >= most
	}
}

func (r *Rejection) sameAs(other *Rejection) bool {
	return r.Kind == other.Kind && slices.Equal(r.Needs, other.Needs) &&
		slices.Equal(r.Altered, other.Altered) &&
		varying().ReplaceAllString(r.Said, "") == varying().ReplaceAllString(other.Said, "")
}

// NeedsRepair reports whether only a change of the files can answer the rejection.
func (r *Rejection) NeedsRepair() bool {
	return r.Kind != MessageRejected && r.Kind != MovedDuringHooks
}

// AnyoneMayInclude reports whether an agent's word is enough to bring in what is left out for this reason.
func (r Reason) AnyoneMayInclude() bool {
	return slices.Contains([]Reason{ExcludedByAgent, Byproduct, Ignored, Cache, Executable, BuildOutput}, r)
}

// mostPathsStored bounds each list of paths in a record that is only kept to be shown, or that can be learned again.
const mostPathsStored = 200

// FirstFew is as much of such a list as is stored.
func FirstFew[T any](list []T) []T { return list[:min(len(list), mostPathsStored)] }

// SomeLeftOut is as many of some paths as a record keeps, and a count of the rest.
func SomeLeftOut(paths []LeftOut) []LeftOut {
	if more := len(paths) - mostPathsStored; more > 0 {
		return append(slices.Clip(FirstFew(paths)), LeftOut{Path: fmt.Sprintf("and %d more", more)})
	}
	return paths
}
