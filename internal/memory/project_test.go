package memory

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/lists"
)

func TestNoProjectReadsAnothersEngrams(t *testing.T) {
	one, ctx := fresh(t), t.Context()
	other := open(t, repository(t, ""))
	private := teach(t, one, "Deploy through the bastion")
	must(one.Teach(ctx, Lesson{Text: "Deploy on weekdays", Scope: Global}))

	everywhere := []string{"deploy-on-weekdays"}
	assert.Equal(t, everywhere, ids(other.Search(ctx, "deploy bastion", 5)))
	assert.Equal(t, everywhere, ids(other.Relevant(ctx, Topic{Text: "deploy bastion"}, 5)))
	assert.Equal(t, everywhere, ids(other.Rules(ctx, "")))
	assert.Equal(t, everywhere, ids(other.List(ctx, Active)))
	_, err := other.Get(ctx, private.ID)
	refusedAs(t, fault.UnknownEngram, err)

	assert.Equal(t, private.ID, teach(t, other, private.Text).ID)
	must(other.Forget(ctx, private.ID))
	assert.Equal(t, Active, must(one.Get(ctx, private.ID)).State)
}

func TestOneIdentityAcrossClonesAndWorkTrees(t *testing.T) {
	home(t)
	first := repository(t, "git@example.com:Team/app.git")
	want := Identify(first)
	assert.Equal(t, "example.com/team/app", want.Remote)
	for _, origin := range []string{
		"https://dev:pw@example.com/team/app", "https://dev:p%w@example.com/team/app",
		"ssh://git@example.com:2222/team/app.git/",
	} {
		assert.Equal(t, want.Remote, Identify(repository(t, origin)).Remote, origin)
	}
	assert.NotEqual(t, want.ID, Identify(repository(t, "git@example.com:team/api.git")).ID)

	alone, linked := repository(t, ""), filepath.Join(t.TempDir(), "linked")
	runGit(t, alone, "commit", "--quiet", "--allow-empty", "--message", "Begin")
	runGit(t, alone, "worktree", "add", "--quiet", linked)
	assert.Equal(t, Identify(alone).ID, Identify(linked).ID)

	early := teach(t, open(t, alone), "Learned before the first push")
	require.NoError(t, open(t, alone).SetCapture(t.Context(), true))
	runGit(t, alone, "remote", "add", "origin", "https://example.com/team/app")
	assert.True(t, Identify(alone).Capturing(), "hooks go on capturing")
	assert.Equal(t, want.ID, open(t, alone).Project.ID)
	assert.True(t, Identify(first).Capturing())
	assert.Equal(t, []string{early.ID}, ids(open(t, first).Rules(t.Context(), "")))
}

func TestAnAgentsSearchEnrolsNoProject(t *testing.T) {
	m := fresh(t)
	rule := must(m.Teach(t.Context(), Lesson{Text: "Global", Scope: Global}))
	stranger := open(t, repository(t, ""))
	require.NoError(t, stranger.Retrieved(t.Context(), "test", "prism_search", "global", []Engram{rule.Engram}))
	assert.False(t, stranger.Project.Enrolled())
}

func TestACloneInheritsNothingFromWhatStoodAtItsPath(t *testing.T) {
	m := fresh(t)
	teach(t, m, "Of the first")
	require.NoError(t, m.SetCapture(t.Context(), true))
	dir := m.Project.Root
	require.NoError(t, os.RemoveAll(filepath.Join(dir, ".git")))
	runGit(t, dir, "init", "--quiet")
	runGit(t, dir, "remote", "add", "origin", "git@example.com:client/other.git")

	assert.False(t, Identify(dir).Capturing())
	assert.Empty(t, ids(open(t, dir).List(t.Context(), Active)))
}

func TestAnOriginThatIsKnownAlreadyCostsNoObservation(t *testing.T) {
	const origin = "git@example.com:team/app.git"
	m, ctx := fresh(t), t.Context()
	require.NoError(t, open(t, repository(t, origin)).SetCapture(ctx, true))
	require.NoError(t, m.SetCapture(ctx, true))
	require.NoError(t, m.Observe(Observation{Event: ToolStart, Text: "make"}))
	require.NoError(t, m.Observe(Observation{Source: FromLifecycle, Event: ReviewFinding, Text: "It rounds"}))
	runGit(t, m.Project.Root, "remote", "add", "origin", origin)
	assert.Len(t, must(open(t, m.Project.Root).Recent(ctx, LogFilter{}, 9)), 2)
}

func TestTheMemoryFollowsItsRepository(t *testing.T) {
	home(t)
	dir, ctx := repository(t, "git@example.com:team/app.git"), t.Context()
	m := open(t, dir)
	rule := teach(t, m, "Indent with tabs")
	require.NoError(t, m.SetCapture(ctx, true))
	require.NoError(t, m.Observe(Observation{Event: ToolStart, Text: "make"}))
	intact := func(remote string) {
		t.Helper()
		assert.True(t, Identify(dir).Capturing())
		var hooks sync.WaitGroup
		for range 4 {
			hooks.Go(func() { assert.NoError(t, For(dir, m.Settings).Close()) })
		}
		hooks.Wait()
		m := open(t, dir)
		assert.Equal(t, []Engram{rule}, must(m.List(ctx, Active)))
		assert.Len(t, must(m.SearchObservations(ctx, Inquiry{Query: "make", Limit: 9})), 1)
		assert.True(t, m.Project.Capturing())
		assert.Equal(t, []Project{{ID: m.Project.ID, Name: filepath.Base(dir), Remote: remote}}, must(m.Projects(ctx)))
	}
	for _, change := range []struct{ command, remote string }{
		{"set-url origin https://example.com/team/shop", "example.com/team/shop"},
		{"rename origin upstream", "example.com/team/shop"},
		{"add origin git@example.com:me/fork.git", "example.com/me/fork"},
		{"remove origin", ""},
	} {
		runGit(t, dir, strings.Fields("remote "+change.command)...)
		intact(change.remote)
	}
	require.NoError(t, os.Rename(dir, dir+"-moved"))
	dir += "-moved"
	intact("")
}

func TestACloneThatLeavesTakesNothingFromTheOthers(t *testing.T) {
	home(t)
	const before, after = "git@example.com:team/app.git", "git@example.com:team/shop.git"
	leaving, staying, ctx := repository(t, before), repository(t, before), t.Context()
	teach(t, open(t, leaving), "Shared")
	open(t, staying) // it has only read
	runGit(t, leaving, "remote", "set-url", "origin", after)
	teach(t, open(t, leaving), "Tabs!")
	teach(t, open(t, staying), "Tabs?")
	must(open(t, staying).Pin(ctx, "shared", true))
	texts := func(dir string) []string { return lists.Map(must(open(t, dir).List(ctx, Active)), Engram.Line) }
	assert.ElementsMatch(t, []string{"Shared", "Tabs!"}, texts(leaving))
	assert.ElementsMatch(t, []string{"Shared", "Tabs?"}, texts(staying))

	runGit(t, staying, "remote", "set-url", "origin", after)
	assert.ElementsMatch(t, []string{"Shared", "Tabs!", "Tabs?"}, texts(staying))
	assert.True(t, must(open(t, leaving).Get(ctx, "shared")).Pinned)
	assert.Len(t, must(open(t, leaving).Projects(ctx)), 1)
}

func TestASlipOfTheAddressMixesNoMemories(t *testing.T) {
	home(t)
	const own, foreign = "git@example.com:team/secret.git", "git@example.com:client/site.git"
	secret, site, ctx := repository(t, own), repository(t, foreign), t.Context()
	teach(t, open(t, secret), "Ours")
	teach(t, open(t, site), "Theirs")
	require.NoError(t, open(t, secret).SetCapture(ctx, true))
	for _, address := range []string{foreign, own} {
		runGit(t, secret, "remote", "set-url", "origin", address)
		open(t, secret)
	}
	assert.Equal(t, []string{"ours"}, ids(open(t, secret).List(ctx, Active)))
	assert.Equal(t, []string{"theirs"}, ids(open(t, site).List(ctx, Active)))
	assert.True(t, Identify(secret).Capturing())
	assert.False(t, Identify(site).Capturing())
}

func TestAMergeLosesNoRuleAndGrantsNoConsent(t *testing.T) {
	const origin = "git@example.com:team/app.git"
	m, ctx := fresh(t), t.Context()
	known := open(t, repository(t, origin))
	must(known.Forget(ctx, teach(t, known, "Run the linter").ID))
	must(m.Pin(ctx, teach(t, m, "Run the linter").ID, true))
	require.NoError(t, m.SetCapture(ctx, true))
	runGit(t, m.Project.Root, "remote", "add", "origin", origin)
	active := must(open(t, m.Project.Root).List(ctx, Active))
	require.Len(t, active, 1)
	assert.True(t, active[0].Pinned)
	assert.False(t, known.Project.Capturing())
}
