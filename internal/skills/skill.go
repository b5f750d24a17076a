package skills

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"prism/internal/confined"
	"prism/internal/typed"
)

// Where a project's own skills are drafted, and the files of one.
const (
	CodebaseDir = "_analysis/extracted_skills_codebase"
	HistoryDir  = "_analysis/extracted_skills_history"

	manifestFile = "plugin.json"
	contentFile  = "SKILL.md"
)

// Manifest is a skill's plugin.json.
type Manifest struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Author      string   `json:"author"`
	Repository  string   `json:"repository"`
	Category    []string `json:"category"`
	Source      string   `json:"source"`
	CommitDate  string   `json:"commit_date"`
	SourceHash  *string  `json:"source_hash"`
}

// Skill is a manifest and, once it has been read or fetched, its SKILL.md and the files beside that.
type Skill struct {
	Manifest
	// Path is its folder, in Registry or, if that is empty, in the project.
	Path     string `json:"path"`
	Registry string `json:"registry,omitempty"`
	Content  string `json:"content,omitempty"`
	Files    []File `json:"files,omitempty"`
	// Unfit says why some of its folder cannot travel with it.
	Unfit []string `json:"unfit,omitempty"`

	// faults are what is wrong with its files, before their content is even judged.
	faults []string
}

func (s Skill) manifestJSON() []byte {
	data, _ := json.MarshalIndent(s.Manifest, "", "  ")
	return append(data, '\n')
}

// Digest names this exact version of the skill.
func (s Skill) Digest() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%s%s", s.manifestJSON(), s.Content)
	for _, file := range s.Files {
		fmt.Fprintf(hash, "\x00%q %t %d %s", file.Path, file.Executable, len(file.Data), file.Data)
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
}

// Local reads the skills that are drafted in a project, valid or not.
func Local(project string) ([]Skill, error) {
	return readSkills(project, CodebaseDir+"/*", HistoryDir+"/*")
}

// readSkills reads the folders that match some patterns. No link can lead it out of top.
func readSkills(top string, patterns ...string) ([]Skill, error) {
	root, err := confined.Open(top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	skills := []Skill{}
	for _, pattern := range patterns {
		dirs, _ := fs.Glob(root.FS(), pattern) // the patterns are valid
		for _, dir := range dirs {
			if info, err := root.Stat(dir); err == nil && info.IsDir() && !strings.HasPrefix(path.Base(dir), ".") {
				skills = append(skills, readSkill(root, dir))
			}
		}
	}
	return skills, nil
}

func readSkill(root *confined.Root, dir string) Skill {
	skill := Skill{Path: dir}
	skill.Files, skill.Unfit = readFiles(root.FS(), dir)
	text := func(name string) (text string) {
		info, err := root.Stat(path.Join(dir, name))
		if err != nil || info.Size() > 4*longestContent {
			skill.faults = append(skill.faults, name+" is missing, or far too large")
			return ""
		}
		data, err := root.ReadFile(path.Join(dir, name))
		if err == nil {
			text, err = typed.Text(data)
		}
		if err != nil {
			skill.faults = append(skill.faults, name+": "+err.Error())
		}
		return text
	}
	manifest := text(manifestFile)
	if skill.Content = text(contentFile); len(skill.faults) > 0 {
		return skill
	}
	var keys map[string]json.RawMessage
	want := strings.Fields("author category commit_date description name repository source source_hash")
	err := cmp.Or(json.Unmarshal([]byte(manifest), &keys), json.Unmarshal([]byte(manifest), &skill.Manifest))
	if err != nil {
		skill.faults = append(skill.faults, manifestFile+": "+err.Error())
	} else if !slices.Equal(slices.Sorted(maps.Keys(keys)), want) {
		skill.faults = append(skill.faults, manifestFile+" must have exactly these keys: "+strings.Join(want, ", "))
	}
	return skill
}

// writeText puts a skill's manifest and SKILL.md into a folder of a root.
func (s Skill) writeText(root *confined.Root, dir string) error {
	return cmp.Or(root.MkdirAll(dir, 0o755),
		root.WriteFile(path.Join(dir, manifestFile), s.manifestJSON(), 0o644),
		root.WriteFile(path.Join(dir, contentFile), []byte(s.Content), 0o644))
}
