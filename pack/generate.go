package pack

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"slices"
	"strings"

	"prism/lifecycle"
	"prism/lifecycle/workflow"
)

const (
	// versionMark stands for the pack's version in the source.
	versionMark = "@VERSION@"
	// input passes a node's message on. Unlike .Prompt it also works in a nested tree.
	input = "{{ .Input }}\n"
)

// source holds the agents for direct use, which no step's definition shapes.
//
//go:embed source
var source embed.FS

// Generate returns the pack's files, by their paths in Prism's source.
func Generate(catalog lifecycle.Catalog) map[string][]byte {
	files, version := map[string][]byte{}, Version(catalog)
	for name, content := range agents(catalog) {
		files["pack/callee/prism/"+name] = []byte(strings.ReplaceAll(content, versionMark, version))
	}
	return files
}

// Version changes with any agent. By it Prism knows an import that is not of its own pack.
func Version(catalog lifecycle.Catalog) string {
	sum := sha256.Sum256(fmt.Append(nil, agents(catalog))) // a map prints in the order of its keys
	return fmt.Sprintf("%x", sum[:6])
}

func agents(catalog lifecycle.Catalog) map[string]string {
	files := filesIn(source, "source")
	var types []string
	for _, flow := range catalog {
		if !slices.Contains(types, flow.Type) {
			types = append(types, flow.Type)
			addRoutes(files, catalog, flow)
		}
	}
	files["lifecycle.md"] = router("Internal: does the one step of a Story or an Epic that Prism asks for.",
		`{{ regexFind "^ROUTE=[a-z]+(\n|$)" .Input | trimPrefix "ROUTE=" }}`, "prism/", types)
	files["errand.md"] = role("Internal: answers a request of Prism's from its text alone.",
		DefaultReader, "Use no tools.")
	return files
}

// addRoutes adds the Router of a workflow's type, and a Role for each step of any workflow of that type.
func addRoutes(files map[string]string, catalog lifecycle.Catalog, first *workflow.Workflow) {
	var steps []workflow.Step
	for _, flow := range catalog {
		for _, step := range flow.Steps {
			known := slices.ContainsFunc(steps, func(other workflow.Step) bool { return other.Name == step.Name })
			if flow.Type == first.Type && step.Delegable() && !known {
				steps = append(steps, step)
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b workflow.Step) int {
		return slices.Index(first.Phases, a.Phase) - slices.Index(first.Phases, b.Phase)
	})
	var names []string
	for _, step := range steps {
		provider, advice := DefaultReader, ""
		if step.Edits() {
			provider, advice = DefaultEditor, " Prism runs the checks after you: run no command that needs permission."
		}
		names = append(names, string(step.Name))
		files["steps/"+string(step.Name)+".md"] = role(
			fmt.Sprintf("Internal: the %s of the step %s, in the phase %s.", step.Role, step.Name, step.Phase), provider,
			fmt.Sprintf("You are the %s, and you do one step: %s. Its brief follows the line BEADS_CONTEXT.",
				step.Role, step.Name)+advice)
	}
	files[first.Type+".md"] = router(
		fmt.Sprintf("Internal: the steps of one %s. Prism takes it through %s.",
			first.Type, strings.Join(first.Phases, ", ")),
		`{{ regexFind "^ROUTE=[a-z]+\nSTEP=[a-z]+(\n|$)" .Input | regexFind "STEP=[a-z]+" | trimPrefix "STEP=" }}`,
		"prism/steps/", names)
}

// router has no default: a message that names no route fails before any model starts.
func router(description, route, prefix string, keys []string) string {
	spec := "  route: '" + route + "'\n  children:\n"
	for _, key := range keys {
		spec += fmt.Sprintf("    - {route: %s, ref: %s%s}\n", key, prefix, key)
	}
	return agent("Router", description, spec, input)
}

func role(description string, provider Provider, preface string) string {
	return agent("Role", description, provider.lines(), preface+"\n\n"+input)
}

func agent(kind, description, spec, body string) string {
	return fmt.Sprintf("---\napiVersion: callee.metalagman.dev/v1alpha1\nkind: %s\nspec:\n  description: %q\n%s---\n%s",
		kind, description, spec, body)
}
