package plugins

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"strings"

	"prism/approval"
	"prism/epic"
	"prism/internal/host"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
	"prism/story"
)

const (
	// PackDir holds the Callee pack.
	PackDir = "pack/callee/prism"

	ownershipPath = "docs/lifecycle-ownership.json"
	// packRoot is what the pack's paths are relative to in the ownership file.
	packRoot = "pack/callee"
)

// ownership says who owns each part of the lifecycle, and locks the generated files by their digests.
type ownership struct {
	Version          int               `json:"version"`
	Interfaces       []entryPoint      `json:"interfaces"`
	Beads            storedLabels      `json:"beads"`
	Routing          []route           `json:"routing"`
	Approval         approvalOwner     `json:"approval"`
	ChildGraph       words             `json:"child_graph"`
	SurfaceOwnership words             `json:"surface_ownership"`
	TaskStates       map[string][]task `json:"task_states"`
	Integrity        integrity         `json:"integrity"`
}

type entryPoint struct {
	Plugin      string `json:"plugin"`
	Skill       string `json:"skill"`
	Mirror      string `json:"mirror"`
	Invocations words  `json:"invocations"`
}

type storedLabels struct {
	Member   string              `json:"member_label"`
	Approved string              `json:"approval_label"`
	Phases   map[string][]string `json:"phases"`
}

type route struct {
	Workflow string `json:"workflow"`
	Type     string `json:"type"`
	Steps    []task `json:"steps"`
}

type task struct {
	Step  workflow.StepName `json:"step"`
	Phase string            `json:"phase,omitempty"`
	Role  string            `json:"role,omitempty"`
}

type approvalOwner struct {
	Owner    string             `json:"owner"`
	Channels []approval.Channel `json:"channels"`
}

type integrity struct {
	HostSources lockedFiles `json:"host_sources"`
	CalleePack  lockedFiles `json:"callee_pack"`
}

type lockedFiles struct {
	Sources []lockedFile `json:"sources"`
	// Aggregate digests each file's path, a NUL, its bytes and a NUL, in the order of the paths.
	Aggregate string `json:"aggregate_sha256"`
}

type lockedFile struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

func describeOwnership(hostFiles, extra Files) ownership {
	o := ownership{
		Version: 21,
		Beads:   storedLabels{record.LabelMember, record.LabelApproved, map[string][]string{}},
		Approval: approvalOwner{"person", []approval.Channel{
			approval.Terminal, approval.Dashboard, approval.Chat, approval.Signed,
		}},
		ChildGraph: words{record.TypeEpic: record.TypeStory, record.TypeStory: record.TypeTask},
		SurfaceOwnership: words{
			"transitions": "lifecycle", "story_steps": "story", "epic_steps": "epic", "beads_writes": "internal/engine",
			"hosts": "internal/host", "skills": "plugins/source",
		},
		TaskStates: map[string][]task{},
		Integrity:  integrity{lock(hostFiles), lock(extra.under(packRoot))},
	}
	for _, plugin := range Catalog {
		for _, skill := range plugin.Skills {
			entry := entryPoint{plugin.Name, plugin.skillPath(skill), plugin.mirrorPath(skill), words{}}
			for _, h := range host.All {
				entry.Invocations[h.Name] = plugin.Invocation(h, skill)
			}
			o.Interfaces = append(o.Interfaces, entry)
		}
	}
	for _, flow := range []*workflow.Workflow{story.Full, story.Light, epic.Workflow} {
		o.Beads.Phases[flow.Type] = flow.Phases
		r := route{Workflow: flow.Name, Type: flow.Type}
		for _, step := range flow.Steps {
			r.Steps = append(r.Steps, task{step.Name, step.Phase, step.Role})
			if step.Traits().OnTask {
				o.TaskStates[flow.Name] = append(o.TaskStates[flow.Name], task{Step: step.Name, Role: step.Role})
			}
		}
		o.Routing = append(o.Routing, r)
	}
	return o
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func lock(files Files) lockedFiles {
	locked := lockedFiles{Sources: []lockedFile{}}
	var all strings.Builder
	for _, name := range files.paths() {
		locked.Sources = append(locked.Sources, lockedFile{name, digest(files[name])})
		all.WriteString(name + "\x00" + string(files[name]) + "\x00")
	}
	locked.Aggregate = digest([]byte(all.String()))
	return locked
}

// recordedDigests reads an ownership file's digests, by path from the repository. A damaged file records none.
func recordedDigests(content []byte) map[string]string {
	var recorded struct{ Integrity integrity }
	_ = json.Unmarshal(content, &recorded)
	digests := recorded.Integrity.HostSources.byPath("")
	maps.Copy(digests, recorded.Integrity.CalleePack.byPath(packRoot+"/"))
	return digests
}

func (l lockedFiles) byPath(prefix string) map[string]string {
	digests := map[string]string{}
	for _, file := range l.Sources {
		digests[prefix+file.Path] = file.SHA256
	}
	return digests
}
