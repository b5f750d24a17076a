package bench

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
)

// emptyHanded stands for the models of the memory, and finds nothing new.
const emptyHanded = `#!/bin/sh
request=$(cat)
case $request in
*'"title":"insights"'*) echo '{"insights": []}' ;;
*'"title":"verdicts"'*)
  verdicts=$(printf %s "$request" | grep -o 'candidate_id\\":\\"[a-z0-9-]*' |
    sed 's/.*"\(.*\)/{"candidate_id": "\1", "decision": "APPROVED"}/' | paste -sd, -)
  echo "{\"verdicts\": [$verdicts]}" ;;
*) echo '{"candidates": []}' ;;
esac
`

func (t tour) fillMemory() {
	t.Write("../models", emptyHanded)
	t.Must("prism", "config", "agent_backend", "exec:"+t.Path("../models"))
	t.Must("prism", "config", "extract_threshold", "0")
	t.Must("prism", "config", "review_interval", "0")
	writeEngrams(t.Project, t.text, t.engrams)
	t.do("memory/import", "memory", "import", "../engrams")
	writeSession(t.Project, t.text, t.observations)
	t.do("analyze-sessions/mine", "analyze-sessions")
	t.do("enable", "enable")
}

func (t tour) memory(round int) {
	t.do("learn", "learn", t.text.words(12))
	id := fmt.Sprint("e", round)
	t.do("pin", "pin", id)
	t.do("forget", "forget", id)
	t.do("restore", "restore", id)
	t.read("memory/show", "memory", "show", id)
	t.do("correct", "correct", id, t.text.words(12))
	t.read("search", "search", word(5), word(90), word(2000))
	t.read("analyze-sessions/search", "analyze-sessions", word(5), word(900))
	t.do("analyze-sessions/nothing-new", "analyze-sessions")
	t.do("memory/list", "memory", "list")
	t.do("memory/export", "memory", "export", t.T.TempDir())
	t.read("memory/projects", "memory", "projects")
	t.read("log", "log")
	t.do("stats", "stats")
	t.do("review", "review")
	t.do("extract/one-batch", "extract", "--batches", "1")
	t.do("unlock", "unlock")
	t.do("sync", "sync")
	t.do("maintain", "maintain")
	t.do("disable", "disable")
	t.do("enable", "enable")
}

func (t tour) skillsAndRegistries(round int) {
	team, address := fmt.Sprint("team", round), filepath.Join(t.T.TempDir(), "team.git")
	t.do("registry/create", "registry", "create", team, address)
	t.do("registry/add", "registry", "add", "mirror", "--url", address)
	t.do("registry/default", "registry", "default", team)
	t.read("registry/list", "registry", "list")
	t.Must("prism", "registry", "add", "server", "--url", "http://127.0.0.1:1", "--server") // never called
	t.do("registry/token-create", "registry", "token", "create", "server")
	t.do("registry/token-revoke", "registry", "token", "revoke", "server")
	t.do("registry/remove", "registry", "remove", "mirror")
	t.Must("prism", "registry", "remove", "server")

	for i := range t.skills {
		t.do("promote", "promote", fmt.Sprint("e", 4+i), "--name", fmt.Sprint("skill-", i))
	}
	t.read("skills/validate", "skills", "validate")
	t.do("skills/publish", "skills", "publish", "--all")
	t.do("skills/search", "skills", "search", word(5))
	_, digest, _ := strings.Cut(t.do("skills/show", "skills", "show", "skill-0"), "--digest ")
	require.NotEmpty(t.T, digest)
	t.do("skills/install", "skills", "install", "skill-0", "--digest", strings.Fields(digest)[0])
	t.Must("prism", "registry", "remove", team)
	t.Git("clean", "--force", "-d", "--quiet")
}
