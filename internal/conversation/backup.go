package conversation

import (
	"prism/internal/git"
	"prism/internal/local"
)

// bindingBackup is a copy of a conversation's binding, so that deleting .prism/local does not lift the guard.
// It lies in git's folder, where a hook can write although an agent's sandbox may not.
type bindingBackup struct {
	Project string `json:"project"`
	Item    string `json:"item,omitempty"`
	Epic    string `json:"epic,omitempty"`
}

func backupDir(repo *git.Repo) local.Dir { return local.Dir(repo.GitDir) }

// syncBackup brings the backup up to date or, if the record is gone, the record.
func (c *Conversation) syncBackup(kept bindingBackup) error {
	r, found := local.Read[record](c.engine.Local, c.file())
	switch current, dir := (bindingBackup{c.engine.Project, r.Item, r.Epic}), backupDir(c.engine.Repo); {
	case current == kept || r.Item == "" && (kept.Item == "" || kept.Project != current.Project):
		return nil
	case !found:
		return c.update(func(r *record) { r.Item, r.Epic = kept.Item, kept.Epic })
	default:
		_ = dir.Prune(folder, retention) // tidying up is no reason to fail
		return local.Write(dir, c.file(), current)
	}
}
