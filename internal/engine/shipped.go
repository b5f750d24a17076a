package engine

import (
	"context"
	"path/filepath"
	"strings"

	"prism/beads"
	"prism/internal/fault"
	"prism/internal/local"
)

// requireOwnState refuses check results and a database that came with the repository. Their author could
// have put passes in the one, and approvals of any command in the other.
func (e *Engine) requireOwnState(ctx context.Context) error {
	// A shipped cache cannot answer for this clone, since its author cannot know when the index was written.
	tracked, err := remember(e, "tracked", stamp(filepath.Join(e.Repo.GitDir, "index")), func() ([]string, error) {
		return e.Repo.Tracked(ctx, append(beads.DataPaths(), local.Name)...)
	})
	if err != nil || len(tracked) == 0 {
		return err
	}
	if strings.Contains(strings.ToLower(tracked[0]), beads.Folder) {
		return &fault.Refusal{
			Code: fault.HumanRequired, Remedy: e.Repo.Command("rm", "-rqf", "--cached", "--", tracked[0]),
			Message: tracked[0] + " is tracked by git, so its approvals may be a stranger's. " +
				"A person must decide: delete it or, if it is their own, take it out of git",
		}
	}
	return &fault.Refusal{
		Code: fault.ItemBlocked, Remedy: e.Repo.Command("rm", "-rqf", "--", tracked[0]),
		Message: tracked[0] + " is tracked by git, so the check results in it may never have run here",
	}
}
