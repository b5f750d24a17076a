// Package survey tells a model, in few bytes and without a model, what project it is in.
package survey

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"prism/internal/confined"
	"prism/internal/git"
)

var languages = map[string]string{
	".go": "Go", ".py": "Python", ".js": "JavaScript", ".jsx": "JavaScript", ".mjs": "JavaScript",
	".ts": "TypeScript", ".tsx": "TypeScript",
	".rs": "Rust", ".java": "Java", ".kt": "Kotlin", ".scala": "Scala", ".cs": "C#",
	".c": "C", ".h": "C", ".cc": "C++", ".cpp": "C++",
	".rb": "Ruby", ".php": "PHP", ".swift": "Swift", ".dart": "Dart",
	".ex": "Elixir", ".lua": "Lua", ".zig": "Zig", ".sh": "Shell",
}

// manifests say where a project lists its direct dependencies, and what one looks like there.
var manifests = []struct{ file, within, dependency string }{
	{"go.mod", `(?s).*`, `(?m)^(?:require)?[ \t]+(\S+) v\S+\s*$`},
	{"Cargo.toml", `(?m)^\[(?:\w+[-.])?dependencies\]\s*\n(?:[^\[].*\n?)*`, `(?m)^([\w-]+)[ .=]`},
	{"package.json", `"(?:devD|d)ependencies"\s*:\s*\{[^}]*`, `"([^"]+)"\s*:\s*"`},
	{"pyproject.toml", `(?ms)^dependencies\s*=\s*\[.*?\]\s*$`, `[\[,]\s*["']([\w.-]+)`},
	{"requirements.txt", `(?s).*`, `(?m)^(\w[\w.-]*)`},
}

var frameworks = strings.Fields("next react vue svelte express django flask fastapi " +
	"gin echo cobra axum actix-web rocket")

// head is the start of a regular file, or "".
func head(root, name string) string {
	const enough = 64 << 10
	project, err := confined.Open(root)
	if err != nil {
		return ""
	}
	defer project.Close()
	if info, err := project.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := project.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, enough)) // part of it serves as well
	return string(data)
}

func dependencies(root string) (names []string) {
	for _, manifest := range manifests {
		text := head(root, manifest.file)
		if text == "" {
			continue
		}
		lists := strings.Join(regexp.MustCompile(manifest.within).FindAllString(text, -1), "\n")
		for _, match := range regexp.MustCompile(manifest.dependency).FindAllStringSubmatch(lists, -1) {
			names = append(names, strings.ToLower(path.Base(match[1])))
		}
	}
	return names
}

func isTest(file string) bool {
	name := path.Base(file)
	return strings.HasPrefix(name, "test_") || strings.Contains(name, "_test.") ||
		strings.Contains(name, ".test.") || strings.Contains(name, ".spec.")
}

// byCount sorts keys, the most frequent first.
func byCount(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
}

// Scan describes a project from its files, its test commands and git.
func Scan(ctx context.Context, root string, files, checks []string) string {
	counts, tests, entry := map[string]int{}, 0, ""
	for _, file := range files {
		language := languages[path.Ext(file)]
		if language == "" {
			continue
		}
		counts[language]++
		stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
		if isTest(file) {
			tests++
		} else if (stem == "main" || stem == "index" || stem == "app" || stem == "__main__") &&
			(entry == "" || len(file) < len(entry)) {
			entry = file
		}
	}
	needs, ranked := dependencies(root), byCount(counts)
	facts := slices.Concat(ranked[:min(len(ranked), 1)],
		slices.DeleteFunc(slices.Clone(frameworks), func(name string) bool { return !slices.Contains(needs, name) }))
	facts = append(facts, fmt.Sprintf("%d files, %d test files, %d dependencies", len(files), tests, len(needs)))
	lines := []string{"Project " + filepath.Base(root) + ": " + strings.Join(facts, ", ")}
	if entry != "" {
		lines = append(lines, "Entry point: "+entry)
	}
	if len(checks) > 0 {
		lines = append(lines, fmt.Sprintf("Tests: %.150s", strings.Join(checks, "; ")))
	}
	if repo, err := git.Find(root); err == nil {
		lines = append(lines, gitState(repo.Glance(ctx))...)
	}
	return strings.Join(lines, "\n")
}

func gitState(status, commits string) (lines []string) {
	const mostChanges = 5
	changes := strings.Split(strings.TrimSpace(status), "\n")
	branch, _, _ := strings.Cut(strings.TrimPrefix(changes[0], "## "), "...")
	lines = append(lines, fmt.Sprintf("Git at the start: %.60s, %d changed", branch, len(changes)-1))
	for _, line := range slices.Concat(changes[1:min(len(changes), mostChanges+1)], strings.Split(commits, "\n")) {
		if line = strings.TrimRight(line, " "); line != "" {
			lines = append(lines, fmt.Sprintf("%.60s", line))
		}
	}
	return lines
}
