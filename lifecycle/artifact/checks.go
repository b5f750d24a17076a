package artifact

import (
	"fmt"
	"slices"

	"prism/internal/check/script"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/record"
)

// writeChecks settles what runs at the end: the project's checks, less those that the plan skips, and then its own.
func (r *revision) writeChecks() {
	stored, project := r.Record, r.ProjectChecks
	if r.EverApproved {
		// No edit of the settings takes a check out of an approved plan, or has the person asked about the same plan.
		project = stored.ProjectChecks
		if !r.changesChecks(project) {
			return
		}
		project = lists.Unique(slices.Concat(project, r.ProjectChecks))
	}
	own := lists.Without(stored.Checks, stored.ProjectChecks)
	if r.artifact.Checks != nil {
		own = lists.Map(r.artifact.Checks, record.CheckOf)
	}
	skips := lists.Filter(stored.Skips, func(skip record.Skip) bool {
		return slices.Contains(project, record.CheckOf(skip.Check))
	})
	if r.artifact.Skip != nil {
		skips = r.knownSkips(project)
	}
	skipped := record.Skipped(skips)
	for i, run := range r.artifact.Checks {
		at := fmt.Sprintf("/checks/%d", i)
		switch check := record.CheckOf(run); {
		case slices.Contains(skipped, check):
			r.found.Add(at, "is skipped too: leave it out here, or send `skip` without it")
		case !slices.Contains(project, check) && !slices.Contains(stored.Checks, check):
			r.requireCheck(at, run)
		}
	}
	r.Record.ProjectChecks, r.Record.Skips = project, skips
	r.Record.Checks = lists.Without(lists.Unique(slices.Concat(project, own)), skipped)
}

// changesChecks reports whether the artifact's `checks` or `skip` differ from those that the plan has.
func (r *revision) changesChecks(project []record.Check) bool {
	sent := lists.Unique(lists.Map(r.artifact.Checks, record.CheckOf))
	skips := lists.Map(r.artifact.Skip, tidySkip)
	return r.artifact.Skip != nil && !slices.Equal(skips, r.Record.Skips) ||
		r.artifact.Checks != nil && !slices.Equal(lists.Without(sent, project), lists.Without(r.Record.Checks, project))
}

func tidySkip(skip record.Skip) record.Skip {
	return record.Skip{Check: skip.Check, Reason: prose.OneLine(skip.Reason)}
}

// knownSkips returns the artifact's skips, and reports those that name none of the project's checks.
func (r *revision) knownSkips(project []record.Check) (skips []record.Skip) {
	for i, skip := range r.artifact.Skip {
		at, check := fmt.Sprintf("/skip/%d/check", i), record.CheckOf(skip.Check)
		switch {
		case skip.Check == "": // the schema has reported it
		case len(project) == 0:
			r.found.Add(at, "the project has no checks to skip: leave `skip` out")
		case !slices.Contains(project, check):
			r.found.Add(at, "%s is not one of the project's checks; they are %s", check, prose.List(lists.Strings(project)))
		case slices.Contains(record.Skipped(skips), check):
			r.found.Add(at, "%s is skipped twice", check)
		default:
			skips = append(skips, tidySkip(skip))
		}
	}
	return skips
}

// requireCheck reports a command that is no check. The schema has reported a blank one, and one too long to read.
func (r *revision) requireCheck(at, run string) {
	if run == "" || len([]rune(run)) > maxCommand {
		return
	}
	if err := script.Validate(run); err != nil {
		r.found.Add(at, "%v", err)
	}
}
