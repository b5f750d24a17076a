// Package testkit sets up real projects for tests: a git repository, a Beads store, the built prism
// binary, a scratch home and an environment with nothing of the caller's agent host in it.
package testkit

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"prism/internal/process"

	"github.com/stretchr/testify/require"
)

// shared holds what a test binary builds once.
var shared string

// Main runs a package's tests, and removes what they shared. Call it from TestMain.
func Main(m *testing.M) {
	var err error
	if shared, err = os.MkdirTemp("", "prism-test"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(shared)
	m.Run()
}

// Checkout is the top of Prism's own source.
func Checkout() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// ReadmeBlock is the text of the README's first code block in a language.
func ReadmeBlock(t testing.TB, language string) string {
	t.Helper()
	readme, err := os.ReadFile(filepath.Join(Checkout(), "README.md"))
	require.NoError(t, err)
	_, rest, found := strings.Cut(string(readme), "```"+language+"\n")
	require.True(t, found)
	block, _, _ := strings.Cut(rest, "```")
	return block
}

// Bin is a folder that holds prism, built from this source, and bd.
func Bin(t testing.TB) string {
	t.Helper()
	dir, err := bin()
	require.NoError(t, err)
	return dir
}

var bin = sync.OnceValues(func() (string, error) {
	if shared == "" {
		panic("call testkit.Main from TestMain")
	}
	dir := filepath.Join(shared, "bin")
	build := exec.CommandContext(context.Background(), "go", "build", "-o", filepath.Join(dir, "prism"), "./cmd/prism")
	build.Dir, build.Env = Checkout(), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build prism: %w: %s", err, out)
	}
	bd, err := exec.LookPath(filepath.Join(Checkout(), "bin", "bd"))
	if err != nil {
		return "", fmt.Errorf("the tests need the pinned bd: run `make tools`: %w", err)
	}
	return dir, os.Symlink(bd, filepath.Join(dir, "bd"))
})

// goCaches lets a check that runs go use the caller's caches, although its home is a scratch one.
var goCaches = sync.OnceValue(func() []string {
	out, _ := exec.CommandContext(context.Background(), "go", "env", "GOCACHE", "GOMODCACHE").Output()
	dirs := append(strings.Split(string(out), "\n"), "")
	return []string{"GOCACHE=" + dirs[0], "GOMODCACHE=" + dirs[1], "GOTOOLCHAIN=local"}
})

// Project is a folder in which commands run.
type Project struct {
	T    testing.TB
	Dir  string
	Home string
	Env  []string
	// Prism, if set, is another build to run in place of the one in Bin.
	Prism string
}

// Empty is a git repository with no commit and no store.
func Empty(t testing.TB) *Project {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	p := &Project{T: t, Dir: filepath.Join(root, "app"), Home: filepath.Join(root, "home")}
	// Checks and extractions outlive their commands by design, and would write while the folder is being removed.
	mark := "PRISM_TEST=" + root
	t.Cleanup(func() { process.EndMarked(mark) })
	p.Env = append([]string{
		"PATH=" + Bin(t) + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME=" + p.Home, "TMPDIR=" + os.TempDir(),
		"BD_DISABLE_METRICS=1", "GIT_CONFIG_NOSYSTEM=1", "LANG=C.UTF-8", mark,
	}, goCaches()...)
	require.NoError(t, os.MkdirAll(p.Dir, 0o755))
	p.initGit()
	return p
}

func (p *Project) initGit() {
	p.T.Helper()
	p.Write(filepath.Join(p.Home, ".gitconfig"),
		"[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"+
			"[protocol \"file\"]\nallow = always\n[gc]\nauto = 0\n")
	p.Git("init", "--quiet")
}

var template struct {
	sync.Once
	dir string
}

// New is a repository with one commit and an empty store, whose IDs start with "app".
func New(t testing.TB) *Project {
	t.Helper()
	p := Empty(t)
	// Creating a store takes seconds; copying one does not.
	template.Do(func() {
		seed := Empty(t)
		seed.Write("README.md", "# App\n")
		seed.Must("prism", "init")
		seed.Commit("Begin")
		seed.Must("cp", "-R", seed.Dir, filepath.Join(shared, "template"))
		template.dir = filepath.Join(shared, "template")
	})
	require.NotEmpty(t, template.dir, "the template project could not be made")
	require.NoError(t, os.RemoveAll(p.Dir))
	require.NoError(t, exec.CommandContext(t.Context(), "cp", "-Rp", template.dir, p.Dir).Run())
	return p
}

// With returns the project with more variables in its environment.
func (p *Project) With(variables ...string) *Project {
	other := *p
	other.Env = slices.Concat(p.Env, variables)
	return &other
}

// In returns the project as seen from another folder.
func (p *Project) In(dir string) *Project {
	other := *p
	other.Dir = p.Path(dir)
	return &other
}

// Path makes a path absolute.
func (p *Project) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Dir, name)
}

// Write creates a file, and its folders. One that starts with #! is executable.
func (p *Project) Write(name, content string) {
	p.T.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	require.NoError(p.T, os.MkdirAll(filepath.Dir(p.Path(name)), 0o755))
	require.NoError(p.T, os.WriteFile(p.Path(name), []byte(content), mode))
}

// Read returns a file's content, or "" if there is none.
func (p *Project) Read(name string) string {
	content, _ := os.ReadFile(p.Path(name))
	return string(content)
}
