package lifecycle_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/approval"
	"prism/epic"
	"prism/lifecycle"
	lt "prism/lifecycle/lifecycletest"
	"prism/lifecycle/report"
	"prism/lifecycle/view"
	"prism/story"
)

var catalog = lifecycle.Catalog{story.Full, story.Light, epic.Workflow}

func approve(step view.Step) lifecycle.Approve {
	return lifecycle.Approve{Digest: step.Digest, Grant: approval.Grant{Channel: approval.Terminal}}
}

// everyStep takes app-1 to its end, and returns the world at each step. The approved Story app-2 waits beside it.
func everyStep(t *testing.T, workflow string) map[string]*lt.World {
	artifacts := map[string]string{
		"specify": lt.Spec, "design": lt.Design, "breakdown": lt.Tasks("a", "b<a"), "implement": lt.Did,
		"frame": lt.Spec + lt.Design + lt.Stories("a"), "review": lt.Accept, "verify": lt.Pass, "validation": lt.Pass,
	}
	w := lt.New(catalog)
	other, _ := w.Start("app-2", "light", "Wave")
	other, _ = w.Submit(other.Ticket, lt.Spec+lt.Design+lt.Tasks("c"))
	_, refusal := w.Send(other.ID, approve(other))
	require.Nil(t, refusal)
	w.Files["all"] = "ok"
	w.Commit(w.Modified())
	step, refusal := w.Start("app-1", workflow, "Greet")
	worlds := map[string]*lt.World{}
	for {
		require.Nil(t, refusal)
		worlds[string(step.Step)] = w.Clone()
		switch {
		case step.State == view.Finished:
			return worlds
		case step.State == view.AtGate:
			_, refusal = w.Send(step.ID, approve(step))
			require.Nil(t, refusal)
			step, refusal = w.Send(step.ID, lifecycle.Look{})
			continue
		case step.Step == "implement":
			w.Files[strings.ToLower(step.Task)] = "ok"
		}
		step, refusal = w.Submit(step.Ticket, artifacts[string(step.Step)])
	}
}

// damages are what plain bd, or another release, can do to an issue.
func damages(w *lt.World, id string) [][]string {
	edited := func(pattern, replacement string) []string {
		state := regexp.MustCompile(pattern).ReplaceAllString(string(w.Store[id].State), replacement)
		return []string{"update", id, "--metadata", state}
	}
	return [][]string{
		{"update", id, "--type", "story"}, {"update", id, "--type", "epic"}, {"update", id, "--type", "task"},
		{"update", "app-2", "--parent", id}, {"update", "app-2.1", "--parent", id}, {"update", id, "--parent", ""},
		{"update", id, "--status", "closed"}, {"update", id, "--status", "open"}, {"update", id, "--status", "deferred"},
		{"update", id, "--unset-metadata"}, {"update", id, "--metadata", `"text"`}, {"delete", id},
		edited(`"v":\d+`, `"v":99`), edited(`"step":"\w+"`, `"step":"gone"`), edited(`"workflow":"\w+"`, `"workflow":"gone"`),
		edited(`"revision":\d+`, `"revision":"many"`),
	}
}

func askEverything(t *testing.T, w *lt.World) {
	saved := w.Saved()
	catalog.Board(w.Snapshot(), w)
	if q, refusal := catalog.Query(w.Snapshot(), "app-1", w); refusal == nil {
		assert.NotEmpty(t, report.Of(q.View())+q.Document())
		q.Breaches(q.Baseline())
		_, _ = q.Recheck() // a refusal is an answer too
		_, _ = q.StepDiff()
		_, _ = q.WholeDiff()
	}
	assert.Equal(t, saved, w.Saved(), "a query changes nothing")
}

func sendEverything(t *testing.T, w *lt.World) {
	const id = "app-1"
	step, _ := w.Clone().Send(id, lifecycle.Look{})
	for _, event := range []lifecycle.Event{
		approve(step), lifecycle.Refine{Feedback: "More"}, lifecycle.Retry{}, lifecycle.Cancel{},
		lifecycle.Reopen{Feedback: "More"}, lifecycle.Baseline{OpenTasks: []string{id + ".1"}},
	} {
		if _, refusal := w.Clone().Send(id, event); refusal != nil {
			assert.NotEmpty(t, refusal.Remedy, "%T", event)
		}
	}
}

func TestEveryCommandAnswersWhateverWasDoneToAnIssue(t *testing.T) {
	for workflow, steps := range map[string][]string{"story": {"gate", "review", "done"}, "epic": {"implement", "done"}} {
		worlds := everyStep(t, workflow)
		for _, step := range steps {
			require.Contains(t, worlds, step)
			for _, damage := range append(damages(worlds[step], "app-1"), damages(worlds[step], "app-1.1")...) {
				w := worlds[step].Clone()
				require.NoError(t, w.Store.Run(damage...))
				assert.NotPanics(t, func() {
					askEverything(t, w)
					sendEverything(t, w)
				}, "%s at %s, after bd %.60q", workflow, step, damage)
			}
		}
	}
}
