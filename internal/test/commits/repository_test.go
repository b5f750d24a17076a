package commits

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// tracked are the files that everybody edits. No name in a game is part of another.
var tracked = []string{"one.txt", "src/two.txt", "src/deep/three.txt", "with space é.txt"}

// Each party has a line of its own in those files, far enough from the next for git to merge them.
const (
	personsLine = iota * 4
	personsOtherLine
	storysLine
	upstreamsLine
	linesInFile
)

// checkScript passes if each line of the file `needs` holds. It leaves a file behind, if it is told to.
const checkScript = `while read -r kind what file; do
	case $kind in
	text) grep -q "$what" "$file" ;;
	program) test -x "$file" ;;
	report) echo $$ >"$file" ;;
	esac || { echo "$file lacks $what"; exit 1; }
done <needs
`

// folder is a place in which plain git runs.
type folder struct {
	t   *testing.T
	dir string
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) try(program string, args ...string) (string, error) {
	cmd := exec.CommandContext(f.t.Context(), program, args...)
	cmd.Dir = f.dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (f folder) git(args ...string) string {
	f.t.Helper()
	out, err := f.try(realGit, args...)
	require.NoError(f.t, err, "git %q: %s", args, out)
	return out
}

// gitAlone runs git without the repository's hooks, which are there for Prism.
func (f folder) gitAlone(args ...string) {
	f.t.Helper()
	f.git(append([]string{"-c", "core.hooksPath=" + os.DevNull}, args...)...)
}

func (f folder) read(name string) string {
	content, _ := os.ReadFile(f.path(name)) // one that is not there is empty
	return string(content)
}

// write makes a file that starts with #! executable.
func (f folder) write(name, content string) {
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	require.NoError(f.t, os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	require.NoError(f.t, os.WriteFile(f.path(name), []byte(content), mode))
}

func (f folder) remove(name string) { require.NoError(f.t, os.RemoveAll(f.path(name))) }

func (f folder) isFile(name string) bool {
	info, err := os.Lstat(f.path(name))
	return err == nil && info.Mode().IsRegular()
}

func (f folder) setLine(name string, line int, text string) {
	lines := strings.Split(f.read(name), "\n")
	lines[line] = text
	f.write(name, strings.Join(lines, "\n"))
}

// filler is the text of a file that nobody has edited.
func filler(name string) (text string) {
	for line := range linesInFile {
		text += fmt.Sprintf("line %d of %x\n", line, name)
	}
	return text
}

// template is the repository that each game copies. It has a side branch, and its upstream has one commit more
// for each tracked file.
func template(t *testing.T) string {
	f := folder{t, filepath.Join(os.Getenv("HOME"), "template")}
	if f.isFile("needs") {
		return f.dir
	}
	for _, name := range tracked {
		f.write(name, filler(name))
	}
	f.write(".gitignore", "*.gen\n/data/\n/.prism/config.yaml\n")
	f.write("check.sh", checkScript)
	f.write("needs", "")
	commit := func(message string) {
		f.git("add", "--all")
		f.git("commit", "--message", message, "--date", "2020-01-01T00:00:00Z")
	}
	f.git("init")
	commit("Begin")
	upstream := filepath.Join(os.Getenv("HOME"), "upstream")
	f.git("init", "--bare", upstream)
	for i, name := range tracked {
		f.git("switch", "--detach", "main")
		f.setLine(name, upstreamsLine, "from the upstream")
		commit("Edit " + name)
		f.git("push", upstream, fmt.Sprintf("HEAD:refs/heads/edit-%d", i))
	}
	f.git("switch", "--create", "side", "main")
	f.write("side.txt", "story-0\n")
	commit("Work on the side")
	f.git("switch", "main")
	f.git("remote", "add", "origin", upstream)
	f.git("reflog", "expire", "--expire=all", "--all")
	f.git("gc", "--prune=now")
	return f.dir
}

// tidy is a formatter of the staged files, which then runs a command for each file that it has rewritten.
func tidy(then string) string {
	return `git diff --cached --name-only | while read -r file; do
	if [ ! -L "$file" ] && grep -qs untidy "$file"; then
		text=$(sed s/untidy/neat/ "$file") && printf '%s\n' "$text" >"$file" && ` + then + `
	fi
done`
}

// hook is a script, and the event at which git runs it.
type hook struct{ name, event, script string }

var hooks = []hook{
	{"rewrites and stages", "pre-commit", tidy(`git add --force -- "$file"`)},
	{"rewrites", "pre-commit", tidy("true")},
	{"rewrites and fails", "pre-commit", `test -z "$(` + tidy("echo rewritten") + `)"`},
	{"stages everything", "pre-commit", "git add --all"},
	{"refuses untidy code", "pre-commit", "! git diff --cached | grep -q '^+story.*untidy'"},
	{"refuses everything", "pre-commit", "echo no; exit 1"},
	{"refuses the first message", "commit-msg", `grep -q ^fix: "$1"`},
}
