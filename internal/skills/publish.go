package skills

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"prism/internal/confined"
	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/local"
	"prism/internal/typed"
)

const (
	ledgerFile    = "_analysis/.published.json"
	mostPublished = 50
)

// ledger says, for each skill and registry, what was last published.
type ledger map[string]map[string]ledgerEntry

type ledgerEntry struct {
	At   time.Time `json:"published_at"`
	Hash string    `json:"content_hash"`
}

// Publication says what to publish.
type Publication struct {
	// Registry is the default one if empty. Branch, in a git registry, is one to push to for review.
	Registry, Branch string
	// All includes the skills that have not changed. DryRun sends nothing.
	All, DryRun bool
}

// Published is what was sent, and where it can be found.
type Published struct {
	Registry string   `json:"registry"`
	Skills   []string `json:"skills"`
	Where    []string `json:"where"`
}

// Publish sends a project's changed skills to a registry. If any of them is not valid, it sends none.
func Publish(ctx context.Context, project string, publication Publication) (Published, error) {
	registry, err := Named(publication.Registry)
	published := Published{Registry: registry.Name, Skills: []string{}, Where: []string{}}
	if err != nil {
		return published, err
	} else if !registry.Writable {
		return published, fault.Refuse(fault.InvalidConfig, "name another with --registry",
			"the registry %s is read-only", registry.Name)
	}
	root, err := confined.Open(project)
	if err != nil {
		return published, err
	}
	defer root.Close()
	unlock, err := local.Dir(project).Lock("publish")
	if err != nil {
		return published, err
	}
	defer unlock()
	sent, err := readLedger(root)
	skills, readErr := Local(project)
	if err = cmp.Or(err, readErr, Validate(skills)); err != nil {
		return published, err
	}
	skills = slices.DeleteFunc(skills, func(skill Skill) bool {
		return !publication.All && sent[skill.Name][registry.Name].Hash == skill.Digest()
	})
	for _, skill := range skills {
		if registry.Protocol == HTTP && len(skill.Files) > 0 {
			return published, fault.Refuse(fault.InvalidSkill,
				"name a git registry with --registry, or move what the files say into "+contentFile,
				"nothing was published: a server takes only %s, and %s also has %s", contentFile, skill.Name,
				strings.Join(lists.Map(skill.Files, func(file File) string { return file.Path }), ", "))
		}
	}
	published.Skills = names(skills)
	for len(skills) > 0 && !publication.DryRun {
		batch := registry.takeBatch(&skills)
		where, err := registry.send(ctx, batch, publication.Branch)
		if err != nil {
			return published, err
		}
		published.Where = append(published.Where, where)
		if err := sent.record(root, registry.Name, batch); err != nil {
			return published, err
		}
	}
	return published, nil
}

func names(skills []Skill) []string {
	found := []string{}
	for _, skill := range skills {
		found = append(found, skill.Name)
	}
	return found
}

// takeBatch removes from skills as many as one publication may hold. A server takes those of one repository.
func (r Registry) takeBatch(skills *[]Skill) (batch []Skill) {
	repository := (*skills)[0].Repository
	*skills = slices.DeleteFunc(*skills, func(skill Skill) bool {
		fits := r.Protocol == Git || skill.Repository == repository && len(batch) < mostPublished
		if fits {
			batch = append(batch, skill)
		}
		return fits
	})
	return batch
}

func (r Registry) send(ctx context.Context, skills []Skill, branch string) (where string, err error) {
	message := "Publish " + strings.Join(names(skills), ", ")
	if r.Protocol == HTTP {
		where, err = r.publishHTTP(ctx, skills, message)
	} else {
		where, err = r.publishGit(ctx, skills, message, branch)
	}
	if _, refused := errors.AsType[*fault.Refusal](err); err != nil && !refused {
		err = r.fault(err)
	}
	return where, err
}

func readLedger(root *confined.Root) (ledger, error) {
	sent := ledger{}
	data, err := root.ReadFile(ledgerFile)
	if errors.Is(err, fs.ErrNotExist) {
		return sent, nil
	}
	text, unreadable := typed.Text(data)
	if err = cmp.Or(err, unreadable, json.Unmarshal([]byte(text), &sent)); err != nil || sent == nil {
		return nil, fault.Refuse(fault.InvalidConfig, "mend or delete "+ledgerFile,
			"%s cannot be read, so it was left as it is: %v", ledgerFile, err)
	}
	return sent, nil
}

func (l ledger) record(root *confined.Root, registry string, skills []Skill) error {
	for _, skill := range skills {
		if l[skill.Name] == nil {
			l[skill.Name] = map[string]ledgerEntry{}
		}
		l[skill.Name][registry] = ledgerEntry{time.Now().UTC().Truncate(time.Second), skill.Digest()}
	}
	data, _ := json.MarshalIndent(l, "", "  ")
	return root.Replace(ledgerFile, append(data, '\n'))
}
