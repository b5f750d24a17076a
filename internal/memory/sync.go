package memory

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"prism/internal/confined"
	"prism/internal/git"
	"prism/internal/host"
)

// ours marks a context file that Prism may replace or delete.
const ours = "<!-- Written by `prism sync`. Change it with `prism learn`, `prism correct` and `prism forget`. -->"

// Synced is what Sync did.
type Synced struct {
	Engrams []string `json:"engrams"`
	// Files are the context files that hold them. Foreign ones were left alone: they are somebody else's, or git
	// would commit them.
	Files   []string `json:"files"`
	Foreign []string `json:"foreign"`

	rewritten []string
}

// WasCurrent reports whether a file held the rules already. A host may read it before its hook has ended.
func (s Synced) WasCurrent(file string) bool {
	return slices.Contains(s.Files, file) && !slices.Contains(s.rewritten, file)
}

// Sync brings the context files of this work tree up to date.
func (m *Memory) Sync(ctx context.Context) (Synced, error) {
	push, err := m.Push(ctx)
	if err != nil {
		return Synced{}, err
	}
	return m.Deliver(ctx, push)
}

// Deliver writes a push into the context files, or deletes them if it is empty.
func (m *Memory) Deliver(ctx context.Context, push Push) (Synced, error) {
	synced := Synced{Engrams: push.Engrams, Files: []string{}, Foreign: []string{}}
	if m.Project.Root == "" {
		return synced, nil
	}
	root, err := confined.Open(m.Project.Root)
	if err != nil {
		return synced, err
	}
	defer root.Close()
	for _, file := range host.RuleFiles() {
		current, err := root.ReadFile(file.Path)
		exists, content := err == nil, file.Preamble+ours+"\n"+push.Text
		switch {
		case exists && !strings.Contains(string(current), ours) || !exists && !errors.Is(err, fs.ErrNotExist):
			synced.Foreign = append(synced.Foreign, file.Path)
			continue
		case push.Text == "":
			err = removeWithFolders(root, file.Path)
		case string(current) != content:
			var written bool
			if written, err = m.writeUnseen(ctx, root, file.Path, content); !written && err == nil {
				synced.Foreign = append(synced.Foreign, file.Path)
				continue
			}
			synced.rewritten = append(synced.rewritten, file.Path)
		}
		if err != nil {
			return synced, err
		} else if push.Text != "" {
			synced.Files = append(synced.Files, file.Path)
		}
	}
	if len(synced.rewritten) == 0 {
		return synced, nil
	}
	return synced, m.write(ctx, func(tx *sql.Tx) error { return m.logEvent(ctx, tx, pushEvent, encode(push.Engrams)) })
}

// writeUnseen hides a file from git, and writes it only if that has worked: the rules are private.
func (m *Memory) writeUnseen(ctx context.Context, root *confined.Root, name, content string) (written bool, err error) {
	repo, err := git.Find(m.Project.Root)
	if err != nil {
		return false, err
	}
	if name, err = root.Real(name); err != nil { // git knows a file by its real path alone
		return false, err
	}
	if err := repo.Exclude(git.PatternOf(name), true); err != nil || !repo.StaysUnseen(ctx, name) {
		return false, err
	}
	return true, cmp.Or(root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, []byte(content), 0o644))
}

// unhideRuleFiles takes back what writeUnseen told git.
func (m *Memory) unhideRuleFiles() error {
	repo, err := git.Find(m.Project.Root)
	if err != nil {
		return err
	}
	root, err := confined.Open(m.Project.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range host.RuleFiles() {
		if name, outside := root.Real(file.Path); outside == nil {
			err = errors.Join(err, repo.Exclude(git.PatternOf(name), false))
		}
	}
	return err
}

// removeWithFolders deletes a file, if it is there, and the folders that this leaves empty.
func removeWithFolders(root *confined.Root, name string) error {
	target, err := root.Real(name)
	if err != nil {
		return err
	}
	if err := root.Remove(target); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := root.Lstat(dir); err == nil && info.IsDir() {
			_ = root.Remove(dir) // it fails for a folder that holds anything
		}
	}
	return nil
}
