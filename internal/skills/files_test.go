package skills

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/lists"
)

type draft struct {
	*testing.T
	project, dir string
}

func newDraft(t *testing.T) draft {
	t.Setenv("PRISM_HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "config"))
	const settings = "[user]\nname = Dev\nemail = dev@example.com\n[core]\nautocrlf = true\n"
	require.NoError(t, os.WriteFile(os.Getenv("GIT_CONFIG_GLOBAL"), []byte(settings), 0o600))
	project := t.TempDir()
	d := draft{t, project, filepath.Join(project, CodebaseDir, "rotate-keys")}
	d.put(contentFile, "---\nname: rotate-keys\ndescription: Rotates.\n---\nRun scripts/rotate.sh.\n", 0o644)
	d.put(manifestFile, string(Skill{Manifest: Manifest{
		Name: "rotate-keys", Author: "Dev", Repository: "app", Category: []string{"security"}, Source: fromEngram,
		CommitDate: "01-03-2026", Description: "Rotates the signing keys. TRIGGER when a release is near",
	}}.manifestJSON()), 0o644)
	return d
}

func (d draft) put(name, content string, mode os.FileMode) {
	require.NoError(d, os.MkdirAll(filepath.Dir(filepath.Join(d.dir, name)), 0o755))
	require.NoError(d, os.WriteFile(filepath.Join(d.dir, name), []byte(content), mode))
}

func (d draft) publishAndInstall(reader string) (Skill, error) {
	published, err := Publish(d.Context(), d.project, Publication{})
	require.NoError(d, err)
	require.Len(d, published.Skills, 1)
	catalog, err := Load(d.Context(), reader)
	require.NoError(d, err)
	skill, err := catalog.Fetch(d.Context(), "rotate-keys")
	require.NoError(d, err)
	_, err = Install(reader, skill, nil)
	return skill, err
}

func TestASkillTravelsWhole(t *testing.T) {
	d, reader := newDraft(t), t.TempDir()
	require.NoError(t, Create(t.Context(), "team", filepath.Join(t.TempDir(), "team.git")))
	want := []File{
		{"assets/logo.png", false, []byte("\x89PNG\x00")}, {"notes.txt", false, []byte("token = new_token\r\n")},
		{"scripts/rotate.sh", true, []byte("echo rotated\n")},
	}
	for _, file := range want {
		d.put(file.Path, string(file.Data), map[bool]os.FileMode{true: 0o755, false: 0o644}[file.Executable])
	}
	d.put("scripts/__pycache__/a.pyc", "clutter", 0o644)
	installed := func() []File {
		files, _ := readFiles(os.DirFS(reader), ".claude/skills/rotate-keys")
		return files
	}
	skill, err := d.publishAndInstall(reader)
	require.NoError(t, err)
	assert.Equal(t, want, installed())
	assert.Contains(t, skill.Text(), "scripts/rotate.sh, executable:\n```\necho rotated\n```")

	require.NoError(t, os.RemoveAll(filepath.Join(d.dir, "assets")))
	_, err = d.publishAndInstall(reader)
	require.NoError(t, err)
	assert.Equal(t, want[1:], installed(), "a file that the author removed goes too")

	require.NoError(t, os.WriteFile(filepath.Join(reader, ".agents/skills/rotate-keys/mine.md"), nil, 0o644))
	require.NoError(t, os.Chmod(filepath.Join(d.dir, "notes.txt"), 0o755))
	_, err = d.publishAndInstall(reader)
	require.ErrorContains(t, err, "edited since")
}

func TestAFileThatCannotTravelIsNamed(t *testing.T) {
	for name, content := range map[string]string{
		".env": "A=b", "run.sh": "DB_PASSWORD=swordfish make", "big.bin": strings.Repeat("x", mostFileBytes+1),
		".claude-plugin/plugin.json": "{}", "more/SKILL.md": "text", "link": "",
	} {
		d := newDraft(t)
		if content == "" {
			require.NoError(t, os.Symlink(contentFile, filepath.Join(d.dir, name)))
		} else {
			d.put(name, content, 0o644)
		}
		drafts, err := Local(d.project)
		require.NoError(t, err)
		require.Len(t, drafts[0].Problems(), 1, name)
		assert.Contains(t, drafts[0].Problems()[0].Message, name)
	}
	listed := Skill{Files: lists.Map([]string{"../out", "/abs", `a\b`, "Plugin.json"}, func(path string) File {
		return File{Path: path}
	})}
	assert.Len(t, listed.fileHazards(), 4)
}

func TestAServerIsSentNoPartOfASkill(t *testing.T) {
	d := newDraft(t)
	d.put("rotate.sh", "echo rotated\n", 0o755)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was sent") }))
	defer server.Close()
	require.NoError(t, Add(Registry{Name: "team", URL: server.URL, Protocol: HTTP, Writable: true}, ""))
	_, err := Publish(t.Context(), d.project, Publication{})
	require.ErrorContains(t, err, "rotate.sh")
}
