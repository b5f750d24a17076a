package proof

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"prism/internal/config"
	"prism/internal/process"
	"prism/internal/proof/testlog"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// TestMain goes past a version manager's shim, which takes longer to start than Python does.
func TestMain(m *testing.M) {
	ask := exec.CommandContext(context.Background(), "python3", "-c", "import sys; print(sys.executable, end='')")
	if python, err := ask.Output(); err == nil {
		_ = os.Setenv("PATH", filepath.Dir(string(python))+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	m.Run()
}

type files = map[string]string

// folderBench runs a real check on each trial's files, written to a new folder.
type folderBench struct {
	t             *testing.T
	check         string
	before, after files
	stages        []string
}

func (b *folderBench) Texts(_ context.Context, path string) (before, after string, err error) {
	return b.before[path], b.after[path], nil
}

func (b *folderBench) HasEnvFiles() bool { return b.after[".env"] != "" }
func (b *folderBench) HasBuilds() bool   { return b.after["dist/lib.txt"] != "" }

func (b *folderBench) write(tree files) string {
	dir := b.t.TempDir()
	for path, text := range tree {
		if file := filepath.Join(dir, path); text != "" {
			require.NoError(b.t, os.MkdirAll(filepath.Dir(file), 0o700))
			require.NoError(b.t, os.WriteFile(file, []byte(text), 0o600))
		}
	}
	return dir
}

func (b *folderBench) Run(ctx context.Context, trial Trial) (run Run, err error) {
	b.stages = append(b.stages, trial.Stage)
	tree := maps.Clone(b.after)
	for path := range tree {
		if trial.Undo != nil && trial.Undo(path) {
			tree[path] = b.before[path]
		}
	}
	maps.Copy(tree, trial.Write)
	if trial.WithoutEnvFiles {
		delete(tree, ".env")
	}
	if !trial.WithBuilds {
		delete(tree, "dist/lib.txt")
	}
	if trial.Limit > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, trial.Limit)
		defer cancel()
	}
	var output strings.Builder
	cmd, began := exec.CommandContext(ctx, "sh", "-c", b.check), time.Now()
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.write(tree), &output, &output
	if err := process.RunGroup(cmd); err != nil {
		run.Failure, run.Tail = err.Error(), output.String()
	}
	run.Output, run.Exited, run.Took = testlog.Log(output.String()), ctx.Err() == nil, time.Since(began)
	return run, nil
}

// judgeOf sets up the judging of some edits. An empty text deletes a file.
func judgeOf(t *testing.T, check string, before, edits files) (*Judge, *folderBench) {
	bench := &folderBench{t: t, check: check, before: before, after: files{}}
	maps.Copy(bench.after, before)
	maps.Copy(bench.after, edits)
	judge := &Judge{
		Bench: bench, Check: record.CheckOf(check), Time: time.Minute,
		Tests: Tests{Globs: config.Tests.Default, Project: "."},
	}
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		dir := bench.write(files{"a/x": before[path], "b/x": edits[path], "a/.keep": ".", "b/.keep": "."})
		diff := exec.CommandContext(t.Context(), "git", "diff", "--no-index", "--no-color", "--no-renames", "a", "b")
		diff.Dir = dir
		patch, _ := diff.Output() // git exits with 1 for a difference
		judge.Files = append(judge.Files, change.FileDiff{
			FileStat: record.FileStat{Path: path}, Patch: string(patch),
			Created: before[path] == "", Deleted: edits[path] == "",
		})
	}
	return judge, bench
}

func prove(t *testing.T, check string, before, edits files) record.Proof {
	judge, _ := judgeOf(t, check, before, edits)
	proof, err := judge.Prove(t.Context())
	require.NoError(t, err)
	return proof
}

// need skips a test where a tool is missing.
func need(t *testing.T, tool string) {
	if _, err := exec.LookPath(tool); err != nil {
		t.Skip(err)
	}
}
