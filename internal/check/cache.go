// Package check runs approved checks and a commit's hooks, and keeps their results.
//
// A job runs in a detached process, so it outlives the command that asked for it.
package check

import (
	"errors"
	"path/filepath"
	"time"

	"prism/internal/check/script"
	"prism/internal/lists"
	"prism/internal/local"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

const (
	resultsFolder = "results"
	logsFolder    = "logs"
	keptFor       = 14 * 24 * time.Hour
)

// Cache holds results by command, folder and tree.
type Cache struct{ Local local.Dir }

type storedResult struct {
	record.Result
	Timeout string `json:"timeout,omitempty"`
}

func (c Cache) key(kind string, check record.Check, trees ...string) string {
	folder := filepath.Join(string(c.Local), check.Dir)
	return local.Key(append([]string{kind, script.Program(check.Run), folder}, trees...)...)
}

func (c Cache) file(kind string, check record.Check, trees ...string) string {
	return resultsFolder + "/" + c.key(kind, check, trees...)
}

// Result is the latest result of a check on a tree. A failure under another deadline is none.
func (c Cache) Result(check record.Check, tree string) (record.Result, bool) {
	stored, known := local.Read[storedResult](c.Local, c.file("result", check, tree))
	return stored.Result, known && (stored.Failure == "" || stored.Timeout == check.Timeout)
}

func (c Cache) saveResult(check record.Check, tree string, result record.Result) error {
	earlier, known := c.Result(check, tree)
	result.Flaky = result.Failure == "" && known && earlier.Failure != ""
	return local.Write(c.Local, c.file("result", check, tree), storedResult{result, check.Timeout})
}

// Proof is what the passing of a check is worth for the change between a mark and a tree.
func (c Cache) Proof(check record.Check, since record.Mark, tree string) (record.Proof, bool) {
	return local.Read[record.Proof](c.Local, c.proofFile(check, since, tree))
}

func (c Cache) proofFile(check record.Check, since record.Mark, tree string) string {
	return c.file("proof", check, tree, since.At.UTC().Format(time.RFC3339Nano))
}

// OnBase is how a check did on the tree on which a Story began.
func (c Cache) OnBase(check record.Check, base record.Mark) (record.Result, bool) {
	return local.Read[record.Result](c.Local, c.baseFile(check, base))
}

func (c Cache) baseFile(check record.Check, base record.Mark) string {
	return c.file("base", check, base.At.UTC().Format(time.RFC3339Nano))
}

// Replanted is a finished Task's proof, once its unnoticed faults were tried again on a tree.
func (c Cache) Replanted(task, tree string) (record.Proof, bool) {
	return local.Read[record.Proof](c.Local, c.replantedFile(task, tree))
}

func (c Cache) replantedFile(task, tree string) string {
	return c.file("replanted", record.Check{}, task, tree)
}

// Trial is how some checks did on exactly a tree.
func (c Cache) Trial(checks []record.Check, tree string) (change.Trial, bool) {
	return local.Read[change.Trial](c.Local, c.trialFile(checks, tree))
}

func (c Cache) trialFile(checks []record.Check, tree string) string {
	return c.file("trial", record.Check{}, append(lists.Strings(checks), tree)...)
}

// Hooked is what the hooks made of an order.
func (c Cache) Hooked(order change.HookOrder) (change.Hooked, bool) {
	return local.Read[change.Hooked](c.Local, hooksFile(order))
}

func hooksFile(order change.HookOrder) string {
	return resultsFolder + "/" + local.Key("hooks", order.Attempt)
}

// Prune deletes results and logs that are too old to matter.
func (c Cache) Prune() error {
	return errors.Join(c.Local.Prune(resultsFolder, keptFor), c.Local.Prune(logsFolder, keptFor))
}
