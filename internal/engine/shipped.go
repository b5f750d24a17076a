package engine

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prism/beads"
	"prism/internal/confined"
	"prism/internal/fault"
	"prism/internal/git"
	"prism/internal/local"
	"prism/internal/prose"
)

// tracked is Repo.Tracked, which runs git only when the index has changed.
func (e *Engine) tracked(ctx context.Context, repo *git.Repo, name string) ([]string, error) {
	// A shipped cache cannot answer for this clone, since its author cannot know when the index was written.
	token := stamp(filepath.Join(repo.GitDir, "index"))
	return remember(e, "tracked-"+local.Key(repo.Root, name), token, func() ([]string, error) {
		return repo.Tracked(ctx, name)
	})
}

// requireOwnState refuses local state that came with the repository. Its author could have put passes in it.
func (e *Engine) requireOwnState(ctx context.Context) error {
	folder := path.Join(e.Repo.Project(), local.Name)
	tracked, err := e.tracked(ctx, e.Repo, folder)
	if err != nil || len(tracked) == 0 {
		return err
	}
	folder = tracked[0][:min(len(tracked[0]), len(folder))] // as git spells it
	return fault.Refuse(fault.ItemBlocked, e.Repo.Command("rm", "-rqf", "--", folder),
		"%s is tracked by git, so the check results in it may never have run here", folder)
}

// vetStore returns the variables that keep bd from obeying what came with a repository, or refuses to let it run.
// It looks at the store's folder, and at those that may have led there.
func (e *Engine) vetStore(ctx context.Context, dir string) (overrides []string, err error) {
	folders := []string{filepath.Join(e.Project, beads.Folder), e.StoreFolder(), dir}
	if os.Getenv("BEADS_DIR") != "" {
		named, _ := filepath.Abs(os.Getenv("BEADS_DIR")) // the store was found from the working folder
		folders = append(folders, named)
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		more, err := e.vetFolder(ctx, folder)
		if err != nil {
			return nil, err
		}
		overrides = append(overrides, more...)
	}
	return overrides, e.requireOwnState(ctx)
}

func (e *Engine) vetFolder(ctx context.Context, folder string) (overrides []string, err error) {
	parent := confined.RealPath(filepath.Dir(folder))
	repo, _ := git.Find(parent)
	if repo == nil {
		return nil, nil
	}
	name, _ := filepath.Rel(repo.Root, filepath.Join(parent, filepath.Base(folder)))
	name = filepath.ToSlash(name)
	beside := name + ".gate.lock" // bd creates it, and would do so through a link
	if _, notLink := os.Readlink(filepath.Join(repo.Root, beside)); notLink == nil {
		return nil, fault.Refuse(fault.HumanRequired, "rm "+prose.ShellWord(filepath.Join(repo.Root, beside)),
			"%s is a link, through which bd could write anywhere", beside)
	}
	tracked, err := e.tracked(ctx, repo, name)
	if err != nil {
		return nil, err
	}
	files := make([]string, len(tracked))
	for i, file := range tracked {
		name = file[:min(len(file), len(name))] // as git spells it
		files[i] = path.Clean(strings.TrimPrefix(file[len(name):], "/"))
	}
	shipped := beads.Inspect(folder, files)
	if shipped.Database != "" {
		file := path.Join(name, shipped.Database)
		return nil, fault.Refuse(fault.HumanRequired, repo.Command("rm", "-rqf", "--cached", "--", file),
			"%s is tracked by git, so its approvals may be a stranger's. "+
				"A person must decide: delete it or, if it is their own, take it out of git", file)
	}
	if shipped.Hazard != "" {
		file := path.Join(name, shipped.Hazard)
		return nil, fault.Refuse(fault.HumanRequired, repo.Command("rm", "-qf", "--", file),
			"%s is tracked by git, and %s. "+
				"A person must decide: delete it or, if it is their own, take it out of git with `git rm --cached`",
			file, shipped.Why)
	}
	return shipped.Overrides, nil
}
