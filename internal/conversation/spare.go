package conversation

import (
	"prism/internal/git"
	"prism/internal/local"
)

// spare is a copy of a conversation's binding, so that deleting .prism/local does not lift the guard.
// It lies in git's folder, where a hook can write although an agent's sandbox may not.
type spare struct {
	Project string `json:"project"`
	Item    string `json:"item,omitempty"`
	Epic    string `json:"epic,omitempty"`
}

func spareDir(repo *git.Repo) local.Dir { return local.Dir(repo.GitDir) }

// keepBinding brings the spare up to date or, if the record is gone, the record.
func (c *Conversation) keepBinding(kept spare) error {
	r, found := local.Read[record](c.engine.Local, c.file())
	switch current, dir := (spare{c.engine.Project, r.Item, r.Epic}), spareDir(c.engine.Repo); {
	case current == kept || r.Item == "" && (kept.Item == "" || kept.Project != current.Project):
		return nil
	case !found:
		return c.update(func(r *record) { r.Item, r.Epic = kept.Item, kept.Epic })
	default:
		_ = dir.Prune(folder, retention) // tidying up is no reason to fail
		return local.Write(dir, c.file(), current)
	}
}
