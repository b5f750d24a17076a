package skills

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"prism/internal/confined"
	"prism/internal/fault"
	"prism/internal/git"
)

// registryLayout is where a registry keeps its skills: skills/<repository>/<name>.
const registryLayout = "skills/*/*"

// inClone works on a scratch clone of a git registry.
func (r Registry) inClone(ctx context.Context, work func(*git.Repo) error) error {
	dir, err := os.MkdirTemp("", "prism-registry")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	clone, err := git.Clone(ctx, r.URL, dir)
	if err != nil {
		return err
	}
	return work(clone)
}

func (r Registry) listGit(ctx context.Context) (found listing, err error) {
	ctx, cancel := context.WithTimeout(ctx, registryTimeout)
	defer cancel()
	err = r.inClone(ctx, func(clone *git.Repo) (err error) {
		found.Skills, err = readSkills(clone.Root, registryLayout)
		return err
	})
	found.Skills = slices.DeleteFunc(found.Skills, func(skill Skill) bool { return len(skill.faults) > 0 })
	return found, err
}

// publishGit pushes one commit, to the registry's default branch unless another is named.
func (r Registry) publishGit(ctx context.Context, skills []Skill, message, branch string) (pushed string, err error) {
	err = r.inClone(ctx, func(clone *git.Repo) error {
		there, err := readSkills(clone.Root, registryLayout)
		if err != nil {
			return err
		}
		root, err := confined.Open(clone.Root)
		if err != nil {
			return err
		}
		defer root.Close()
		for _, skill := range skills {
			dir := path.Join("skills", skill.Repository, skill.Name)
			isNamesake := func(other Skill) bool { return path.Base(other.Path) == skill.Name && other.Path != dir }
			if i := slices.IndexFunc(there, isNamesake); i >= 0 {
				return fault.Refuse(fault.InvalidSkill, "give the skill another name",
					"%s has a skill of this name already: %s", r.Name, there[i].Path)
			}
			if err := skill.write(root, dir); err != nil {
				return err
			}
		}
		pushed, err = clone.Publish(ctx, message, branch)
		return err
	})
	return pushed, err
}

// Create makes an empty git registry in a folder, and registers it.
func Create(ctx context.Context, name, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fault.Refuse(fault.InvalidConfig, "name a new folder, or use `prism registry add`", "%s is not empty", dir)
	}
	if err := Add(Registry{Name: name, URL: dir, Protocol: Git, Writable: true}, ""); err != nil {
		return err
	}
	if err := git.InitBare(ctx, dir); err != nil {
		_ = Remove(name) // git's failure is the one to report
		return err
	}
	return nil
}
