package skills

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prism/internal/confined"
	"prism/internal/fault"
)

// hostFolders are where hosts load a project's skills from: Claude Code from the first, the others from the second.
var hostFolders = []string{".claude/skills", ".agents/skills"}

// receiptFile holds the digest of what Prism installed in a folder, which tells it from a person's own or edited skill.
const receiptFile = ".prism-installed"

// Install puts a fetched skill where the hosts load it, and returns the folders. It replaces only what it
// installed before and nobody has changed, and never takes one of the reserved names.
func Install(project string, skill Skill, reserved []string) (folders []string, err error) {
	if hazards := skill.hazards(); len(hazards) > 0 {
		return nil, fault.Refuse(fault.InvalidSkill, "ask its author to mend it", "%s", hazards[0])
	}
	if slices.Contains(reserved, skill.Name) || strings.HasPrefix(skill.Name, "prism-") {
		return nil, fault.Refuse(fault.InvalidSkill, "ask its author to rename it",
			"%s would pass for one of Prism's own skills", skill.Name)
	}
	root, err := confined.Open(project)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, folder := range hostFolders {
		dir := path.Join(folder, skill.Name)
		receipt, _ := root.ReadFile(path.Join(dir, receiptFile)) // without one it is not Prism's
		there := readSkill(root, dir)
		unchanged := strings.TrimSpace(string(receipt)) == there.Digest() && len(there.Unfit) == 0
		if _, err := root.Lstat(dir); err == nil && !unchanged {
			return nil, fault.Refuse(fault.InvalidSkill, "move it away, and install again",
				"%s holds a skill that Prism did not install, or that was edited since", dir)
		}
		folders = append(folders, dir)
	}
	for _, dir := range folders {
		if err := skill.write(root, dir); err != nil {
			return nil, err
		}
		written := readSkill(root, dir).Digest() // not every system keeps a file's mode
		err = cmp.Or(err, root.WriteFile(path.Join(dir, receiptFile), []byte(written+"\n"), 0o644))
	}
	return folders, err
}
