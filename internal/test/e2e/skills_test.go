package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/skills"
	"prism/internal/test/testkit"
)

func skillText(name string) string {
	return "---\nname: " + name + "\ndescription: Retries.\n---\n## Key Decisions\n1. Wait.\n2. Double it.\n3. Stop.\n" +
		"## Anti-patterns\nRetrying at once.\n## Structural Template\nloop\n"
}

func draft(p *testkit.Project, name, trigger string) string {
	dir := filepath.Join(skills.CodebaseDir, name)
	p.Write(dir+"/SKILL.md", skillText(name))
	p.Write(dir+"/plugin.json", fmt.Sprintf(
		`{"name": %q, "description": "Says how it is done well, in any service. TRIGGER when %s", "author": "Dev",
		"repository": "app", "category": ["networking"], "source": "internal", `+
			`"commit_date": "01-03-2026", "source_hash": null}`, name, trigger))
	return dir
}

func TestASkillTravelsThroughAGitRegistry(t *testing.T) {
	author, reader := bare(t), testkit.Empty(t)
	registry := filepath.Join(author.Home, "team.git")
	author.Must("prism", "registry", "create", "team", registry)
	author.Must("prism", "learn", "Too new")
	author.Refusal(fault.InvalidSkill, "", "promote", "too-new")
	author.Write("../old.md", "---\nkind: procedure\ntrigger: when rotating the signing keys\n"+
		"confidence: 0.9\nevidence_count: 3\n---\nPublish the new key a day early.\n## Evidence\n- private\n")
	author.Must("prism", "memory", "import", "../old.md")
	promoted := testkit.JSON[skills.Skill](author, 0, "", "promote", "old")
	assert.Equal(t, []string{"rotating-signing-keys", "app", "execution-control"},
		[]string{promoted.Name, promoted.Repository, promoted.Category[0]})
	assert.NotContains(t, promoted.Content, "private")

	retry := draft(author, "retry-well", "uploads fail and must be retried")
	assert.Contains(t, author.Must("prism", "skills", "publish"), "retry-well, rotating-signing-keys")
	assert.Contains(t, author.Must("prism", "skills", "publish"), "no new or changed skill")

	reader.Must("prism", "registry", "add", "ours", "--url", registry, "--read-only")
	reader.Refusal(fault.InvalidConfig, "", "skills", "publish")
	found := reader.Must("prism", "skills", "search", "How do I retry an upload?")
	assert.Regexp(t, `^ours/retry-well\n.*\n.*upload\w*$`, found)
	unasked := reader.Run("y\n", "prism", "skills", "install", "retry-well")
	assert.Contains(t, unasked.Stderr, "Double it.")
	assert.NoDirExists(t, reader.Path(".claude"))
	_, install, _ := strings.Cut(unasked.Stderr, "Next: ")
	reader.Sh(install)
	assert.Equal(t, skillText("retry-well"), reader.Read(".claude/skills/retry-well/SKILL.md"))

	author.Write(retry+"/SKILL.md", skillText("retry-well")+"changed\n")
	assert.Contains(t, author.Must("prism", "skills", "publish"), "team: retry-well\n")
	assert.Contains(t, reader.Run("", "sh", "-c", install).Stderr, "stale_digest")
	reader.Write(".agents/skills/retry-well/SKILL.md", "My edit")
	_, install, _ = strings.Cut(reader.Must("prism", "skills", "show", "ours/retry-well"), "this text: ")
	assert.Contains(t, reader.Run("", "sh", "-c", install).Stderr, "edited since")

	author.Write(retry+"/plugin.json", strings.Replace(author.Read(retry+"/plugin.json"), `"app"`, `"other"`, 1))
	assert.Contains(t, author.Refusal(fault.InvalidSkill, "", "skills", "publish").Message, "skills/app/retry-well")

	require.NoError(t, os.RemoveAll(registry))
	offline := reader.Run("", "prism", "skills", "search", "signing")
	assert.Contains(t, offline.Stdout, "rotating-signing-keys")
	assert.Contains(t, offline.Stderr, "last copy")
}

func TestValidationListsEveryProblem(t *testing.T) {
	p := bare(t)
	good := draft(p, "good-skill", "anything at all happens")
	p.Write(good+"/SKILL.md", "\uFEFF"+strings.ReplaceAll(skillText("good-skill"), "\n", "\r\n"))
	assert.Contains(t, p.Must("prism", "skills", "validate"), "1, all valid")
	assert.Contains(t, p.Must("prism", "skills", "search"), "good-skill", "without a registry, the drafts are on offer")

	bad := draft(p, "bad-skill", "never")
	p.Write(bad+"/SKILL.md", "---\nname: other\nallowed-tools: Bash\n---\n## Key Decisions\n1. Use password=hunter2\n")
	spoil := strings.NewReplacer(
		`"app"`, `"../org/app"`, "TRIGGER", "Use", "networking", "misc", "01-03-2026", "2026-03-01",
	)
	p.Write(bad+"/plugin.json", spoil.Replace(p.Read(bad+"/plugin.json")))
	problems := problemText(p.Refusal(fault.InvalidSkill, "", "skills", "validate"))
	for _, want := range []string{
		"TRIGGER when", "repository", "category", "commit_date", "credential",
		"3 to 7", "Anti-patterns", "Structural", "front matter",
	} {
		assert.Contains(t, problems, want)
	}
	assert.NotContains(t, problems, "good-skill")
}

// registryServer speaks the HTTP protocol, and notes each request with its token.
type registryServer struct {
	*httptest.Server
	sync.Mutex
	requests []string
}

func newRegistryServer(t *testing.T, listed map[string]string, redirect string) *registryServer {
	s := &registryServer{}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/skills/registry", func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("ETag", `"1"`); r.Header.Get("If-None-Match") == `"1"` {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		var entries []string
		for name, path := range listed {
			const entry = `{"name": %q, "path": %q, "repository": "app", "description": "TRIGGER when asked"}`
			entries = append(entries, fmt.Sprintf(entry, name, path))
		}
		fmt.Fprint(w, `{"skills": [`+strings.Join(entries, ",")+`]}`)
	})
	mux.HandleFunc("GET /file/skills/app/{name}/SKILL.md", func(w http.ResponseWriter, r *http.Request) {
		if name := r.PathValue("name"); name == "moved-away" {
			http.Redirect(w, r, redirect, http.StatusFound)
		} else {
			fmt.Fprint(w, skillText(strings.Replace(name, "climb", "../../climb-out", 1)))
		}
	})
	mux.HandleFunc("POST /api/skills/publish", func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Skills []struct{ Name, Repository, Content string }
		}
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&body))
		assert.Equal(t, skillText(body.Skills[0].Name), body.Skills[0].Content)
		w.WriteHeader(http.StatusCreated)
		fmt.Fprint(w, `{"pr_url": "pull/7"}`)
	})
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.Lock()
		defer s.Unlock()
		seen := fmt.Sprint(r.Header.Get("Authorization"), " ", r.UserAgent(), " ", r.Header.Get("If-None-Match"), r.URL.Path)
		s.requests = append(s.requests, seen)
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *registryServer) log() string {
	s.Lock()
	defer s.Unlock()
	return strings.Join(s.requests, "\n")
}

func TestAServerGetsItsOwnTokenAndItsSkillsStayInTheirFolder(t *testing.T) {
	p := bare(t).With("PRISM_REGISTRY_TOKEN_SECOND=two", "REGISTRY_TOKEN=everyones")
	second := newRegistryServer(t, nil, "")
	first := newRegistryServer(t, map[string]string{
		"retry-well": "skills/app/retry-well", "../../climb-out": "skills/app/climb", "off-the-path": "skills/../health",
		"moved-away": "skills/app/moved-away", "audit-code": "skills/app/audit-code", "prism-story": "skills/app/prism-story",
	}, second.URL+"/moved")
	assert.Zero(t, p.Run("one\n", "prism", "registry", "add", "first", "--url", first.URL, "--token", "-").Code)
	assert.NotRegexp(t, `\bone\b`, p.Must("prism", "--json", "registry", "add", "second", "--url", second.URL, "--server"))
	info, err := os.Stat(filepath.Join(p.Home, ".prism/data/registries.json"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	install := func(name string) testkit.Result {
		shown := p.Run("", "prism", "skills", "show", name)
		if _, line, offered := strings.Cut(shown.Stdout, "this text: "); offered {
			return p.Run("", "sh", "-c", line)
		}
		return shown
	}
	for name, want := range map[string]string{
		"../../climb-out": "not safe", "off-the-path": "not under skills/",
		"moved-away": "302", "audit-code": "Prism's own", "prism-story": "Prism's own",
	} {
		assert.Contains(t, install(name).Stderr, want, name)
	}
	outside := t.TempDir()
	require.NoError(t, os.Symlink(outside, p.Path(".claude")))
	assert.NotZero(t, install("retry-well").Code)
	assert.Empty(t, filesUnder(t, outside))
	require.NoError(t, os.Remove(p.Path(".claude")))
	assert.Zero(t, install("retry-well").Code)

	draft(p, "share-this", "anything at all happens")
	assert.Contains(t, p.Must("prism", "skills", "publish"), "pull/7")
	assert.Contains(t, first.log(), `Bearer one Prism/1.0 "1"/api/skills/registry`)
	assert.Contains(t, second.log(), "Bearer two")
	assert.NotRegexp(t, "two|everyones", first.log())
	assert.NotRegexp(t, "Bearer one|everyones|moved", second.log())

	assert.Regexp(t, `^prism_[0-9a-f]{64}\n`, p.Must("prism", "registry", "token", "create", "first"))
	assert.Regexp(t, `second .*default`, p.Must("prism", "registry", "remove", "first"))
}
