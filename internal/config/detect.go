package config

import (
	"io/fs"
	"os"
	"regexp"

	"prism/internal/confined"
)

// detectors are tried in order. A test target in a Makefile is the project's own word on how it is tested.
var detectors = []struct {
	family, file, holds, command string
}{
	{"", "Makefile", `(?m)^test\s*:`, "make test"},
	{"go", "go.mod", "", "go test ./..."},
	{"rust", "Cargo.toml", "", "cargo test"},
	{"node", "package.json", `no test specified`, ""},
	{"node", "package.json", `"test"\s*:`, "npm test"},
	{"python", "uv.lock", `name = "pytest"`, "uv run pytest"},
	{"python", "pytest.ini", "", "python3 -m pytest"},
	{"python", "conftest.py", "", "python3 -m pytest"},
	{"python", "pyproject.toml", "pytest", "python3 -m pytest"},
	{"python", "requirements*.txt", "pytest", "python3 -m pytest"},
	{"python", "test_*.py", "unittest", "python3 -m unittest"},
	{"python", "tests/test_*.py", "unittest", "python3 -m unittest discover -s tests"},
	{"java", "gradlew", "", "./gradlew test"},
	{"java", "mvnw", "", "./mvnw test"},
	{"java", "pom.xml", "", "mvn test"},
}

// DetectChecks guesses a project's test commands from its files, one for each language.
func DetectChecks(project string) []string {
	var checks []string
	settled := map[string]bool{}
	for _, detector := range detectors {
		if settled[detector.family] || !anyHolds(project, detector.file, detector.holds) {
			continue
		}
		if detector.family == "" {
			return []string{detector.command}
		}
		if settled[detector.family] = true; detector.command != "" {
			checks = append(checks, withPackageManager(project, detector.command))
		}
	}
	return checks
}

func withPackageManager(project, command string) string {
	for lockFile, manager := range map[string]string{"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn"} {
		if command == "npm test" && anyHolds(project, lockFile, "") {
			return manager + " test"
		}
	}
	return command
}

func anyHolds(project, pattern, expression string) bool {
	files, _ := fs.Glob(os.DirFS(project), pattern)
	for _, file := range files {
		content, err := confined.ReadFile(project, file)
		if err == nil && regexp.MustCompile(expression).Match(content) {
			return true
		}
	}
	return false
}
