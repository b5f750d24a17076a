package lifecycle

import (
	"path"
	"slices"
	"strings"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/change"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
	"prism/lifecycle/workflow"
)

// ChoosePaths brings some paths into a Story's change, or leaves them out of it.
type ChoosePaths struct {
	// Paths are relative to the project. Each is a file, a folder or a glob.
	Paths             []string
	Include, ByPerson bool
}

func (e ChoosePaths) apply(d *decision, it *item.Item) *fault.Refusal {
	d.byPerson = true
	if story := delivered(it); story != nil && it.Invalid == nil {
		d.prepare(story)
		it = story
	}
	switch {
	case it.Unreadable != nil:
		return it.Unreadable
	case it.Invalid != nil:
		return it.Invalid.Refusal()
	case it.IsEpic() || !it.Open():
		return fault.Refuse(fault.WrongStep, "prism status", "%s is no open Story, so it has no change to make", it.ID)
	}
	if work := it.Record.Work; work != nil && !work.Provisional && d.misplaced(it) != nil {
		return d.misplaced(it).Refusal()
	}
	return d.choose(it, e)
}

// choose records a choice, and refuses one that would not have its effect.
func (d *decision) choose(it *item.Item, e ChoosePaths) *fault.Refusal {
	const mostChoices = 1000
	typed := lists.Unique(e.Paths)
	choices := lists.Map(typed, func(file string) record.PathChoice {
		file = d.fromTop(strings.ReplaceAll(file, `\`, "/"))
		return record.PathChoice{Path: file, Include: e.Include, ByPerson: e.ByPerson}
	})
	kept := append(lists.Without(it.Record.Choices, choices), choices...)
	if len(kept) > mostChoices {
		return fault.Refuse(fault.InvalidArtifact, remedy.Choose(it.ID, e.Include, "FOLDER"),
			"a Story takes up to %d paths to include or exclude: name a folder or a glob", mostChoices)
	}
	if len(choices) == 0 || slices.Equal(kept, it.Record.Choices) {
		return nil
	}
	m := moveOn(workflow.OnExclude, d.facts.Actor(), prose.SomeOf(e.Paths, 10))
	if e.Include {
		m.On = workflow.OnInclude
	}
	if refusal := d.fire(it, m, func(workflow.Rule) {
		if it.Record.Choices = kept; e.ByPerson && it.Record.Rejection != nil {
			it.Record.Rejection, it.Notes().Verdict = nil, nil
			it.Record.Revision++ // so that the same verdict can be sent again
		}
		it.Log(m.transition(it.At, it.At))
	}); refusal != nil {
		return refusal
	}
	for i, choice := range choices {
		if refusal := d.ineffective(it, choice, typed[i]); refusal != nil {
			return refusal
		}
	}
	return nil
}

// ineffective says why a choice, which was typed thus, has not had its effect.
func (d *decision) ineffective(it *item.Item, choice record.PathChoice, typed string) *fault.Refusal {
	command := remedy.Choose(it.ID, choice.Include, typed)
	if path.IsAbs(typed) || choice.Path == ".." || strings.HasPrefix(choice.Path, "../") {
		return fault.Refuse(fault.InvalidArtifact, remedy.Choose(it.ID, choice.Include, "PATH"),
			"%s is no path within the repository, relative to the project", typed)
	}
	var own []string
	if work := it.Record.Work; work != nil {
		isChosen := func(file string) bool { return change.Covers(choice.Path, file) }
		own = lists.Filter(d.workTree(it).Changes(work.Mark).Paths, isChosen)
	}
	if !choice.Include {
		switch {
		case len(own) == 0:
			return nil
		case choice.ByPerson:
			return fault.Refuse(fault.WrongStep, "git log -- "+prose.ShellWord(typed),
				"%s was committed during the Story, so it cannot be left out: undo that commit first", own[0])
		default:
			return fault.Refuse(fault.HumanRequired, command,
				"git tracks %s, so only a person can leave it out. If the edit is yours, undo it", own[0])
		}
	}
	left := lists.Find(d.tree(it).LeftOut, func(left record.LeftOut) bool {
		return change.Covers(left.Path, choice.Path) && left.Reason != record.BuildOutput ||
			len(own) == 0 && change.Covers(choice.Path, left.Path)
	})
	switch {
	case left == nil && len(own) == 0 && !d.facts.Exists(typed) && !strings.ContainsAny(typed, "*?[{") &&
		!slices.Contains(d.facts.Modified(), choice.Path):
		return fault.Refuse(fault.InvalidArtifact, remedy.Choose(it.ID, true, "PATH"), "there is no %s to include", typed)
	case left == nil:
		return nil
	case left.Reason == record.NestedRepository:
		return fault.Refuse(fault.ItemBlocked, remedy.Next(it.ID), "git cannot commit the files of %s: "+
			"move its .git folder away, or make it a submodule", left)
	case choice.ByPerson:
		return fault.Refuse(fault.InvalidArtifact, remedy.Choose(it.ID, true, "PATH"), "%s must be named by itself", left)
	default:
		return fault.Refuse(fault.HumanRequired, command, "only a person can include %s", left)
	}
}

// takeChoices hears an artifact's `exclude` and `include`.
func (s *submission) takeChoices() *fault.Refusal {
	if len(s.artifact.Exclude)+len(s.artifact.Include) == 0 {
		return nil
	}
	if refusal := s.invalid(); refusal != nil {
		return refusal
	}
	if refusal := s.choose(s.it, ChoosePaths{Paths: s.artifact.Exclude}); refusal != nil {
		return refusal
	}
	return s.choose(s.it, ChoosePaths{Paths: s.artifact.Include, Include: true})
}

// sawThisTree reports whether a verdict's brief, whose tree a ticket ends in, showed the tree as it is,
// but for what the verdict itself leaves out.
func (s *submission) sawThisTree(suffix string) bool {
	if suffix == treeSuffix(s.tree(s.it).ID) {
		return true
	}
	briefed := s.it.Notes().Briefed
	if len(s.artifact.Exclude) == 0 || briefed == "" || suffix != treeSuffix(briefed) {
		return false
	}
	moved := s.workTree(s.it).Moved(briefed).Files
	return len(moved) > 0 && !slices.ContainsFunc(moved, func(file change.FileDiff) bool {
		return !file.Deleted || !slices.ContainsFunc(s.artifact.Exclude, func(excluded string) bool {
			return change.Covers(s.fromTop(excluded), file.Path)
		})
	})
}
