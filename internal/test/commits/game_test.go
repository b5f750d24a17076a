package commits

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"prism/approval"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/internal/test/testkit"
	"prism/lifecycle"
	"prism/lifecycle/blocker"
	"prism/lifecycle/lifecycletest"
	"prism/lifecycle/view"
	"prism/story"
)

// The ways in which a game can end.
const (
	committed      = "ended: committed"
	committedLater = "ended: committed by `prism commit`"
	textLost       = "ended: the verified text went with the local state"
	faulty         = "ended: with a fault"
)

// need is a line of the file that the check reads.
type need struct{ kind, what, file string }

// game is one Story in a repository of its own, played by an agent and a person who both want it finished.
type game struct {
	folder
	ledger
	random *rand.Rand
	issues lifecycletest.Store
	log    []string
	// tally counts the moves, what Prism answered, and the ending.
	tally map[string]int
	// faults holds what the witness has found, by rule.
	faults map[rule]string

	needs                []need
	toExclude, toInclude []string
	tokens, verdicts     int
	repairs              int
	// kills are for the next verdicts and commits, and claimKills for the next claims.
	kills, claimKills []kill
	// unruly is the most moves to be made between the first verdict's brief and that verdict.
	unruly    int
	lostState bool
}

func newGame(t *testing.T, seed int) *game {
	root := folder{t, t.TempDir()}
	t.Setenv("XDG_CACHE_HOME", root.path("cache"))
	out, err := root.try("cp", "-Rp", template(t), "app")
	require.NoError(t, err, out)
	g := &game{
		folder: folder{t, root.path("app")}, ledger: newLedger(), random: rand.New(rand.NewPCG(uint64(seed), 0)),
		issues: lifecycletest.Store{}, tally: map[string]int{}, faults: map[rule]string{},
	}
	g.configure("proof: off")
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("seed %d:\n%s", seed, strings.Join(g.log, "\n"))
		}
	})
	return g
}

// playAtRandom plays a whole game.
func (g *game) playAtRandom() {
	g.configure(prose.When(g.chance(90), "proof: off"), prose.When(g.chance(20), "commit: never"))
	if g.chance(45) {
		g.install(pick(g, hooks...))
	}
	g.play(earlierMoves, 4)
	g.begin()
	g.play(storyMoves, 7)
	if g.chance(10) {
		word := pick(g, "", "", storeWrite)
		g.claimKills = []kill{{Word: word, Nth: 1 + g.random.IntN(pick(g, 2, 15)), After: g.chance(50)}}
	}
	for g.chance(25) {
		at := kill{Nth: 1, After: g.chance(50)}
		at.Word = pick(g, "", "", "", storeWrite, "update-ref", "--index-info", "unpack-objects", "prism-hook")
		if at.Word == "" {
			at.Nth += g.random.IntN(pick(g, 15, 50))
		}
		g.kills = append(g.kills, at)
	}
	g.unruly = pick(g, 0, 0, 3)
	g.finish(func() { g.play(laterMoves, 2) })
}

func (g *game) chance(percent int) bool { return g.random.IntN(100) < percent }

func (g *game) note(format string, args ...any) { g.log = append(g.log, fmt.Sprintf(format, args...)) }

func (g *game) configure(settings ...string) {
	g.note("settings: %q", settings)
	g.write(".prism/config.yaml", prose.Lines(settings...)+"\n")
}

func (g *game) install(h hook) {
	g.note("a hook that %s", h.name)
	g.tally["a hook that "+h.name]++
	g.write(".git/hooks/"+h.event, "#!/bin/sh\n"+h.script+"\n")
}

// call is one command of Prism's, under the witness's eyes.
func (g *game) call(run func(e *engine.Engine) (view.Step, error)) (step view.Step, err error) {
	e, err := open(g.dir, store{issues: g.issues})
	require.NoError(g.t, err)
	g.watch(func() { step, err = run(e) })
	said := step.Brief + step.Blocker
	if err != nil {
		said = err.Error()
		g.note("  → %s", said)
	} else {
		g.note("  → %s %s %s", step.State, step.Step, step.Blocker)
	}
	g.hear(said, step.Step == story.Verify)
	return step, err
}

func (g *game) send(c command) (view.Step, error) {
	return g.call(func(e *engine.Engine) (view.Step, error) { return c.run(g.t.Context(), e) })
}

// look is `prism lifecycle next`, for its effects alone.
func (g *game) look() { _, _ = g.send(command{}) }

// sendOrDie sends a command. If a kill is due it strikes, and the player looks where that has left the Story.
func (g *game) sendOrDie(c command, kills *[]kill) (view.Step, error) {
	if len(*kills) == 0 {
		return g.send(c)
	}
	at := (*kills)[0]
	*kills = (*kills)[1:]
	g.watch(func() {
		if g.runToKill(c, at) {
			g.note("  killed at %+v", at)
			g.tally["killed"]++
		}
	})
	if g.chance(15) {
		g.make((*game).loseLocalState, "local state is lost", "")
	}
	if c.Commit {
		return g.send(c)
	}
	return g.send(command{})
}

// begin takes the Story through its gate.
func (g *game) begin() {
	ctx := g.t.Context()
	step, err := g.call(func(e *engine.Engine) (view.Step, error) { return e.Start(ctx, story.Light, "Greet people") })
	require.NoError(g.t, err)
	step, err = g.send(command{Ticket: step.Ticket, Artifact: testkit.Spec + testkit.Design + testkit.Task("sh check.sh")})
	require.NoError(g.t, err)
	_, err = g.call(func(e *engine.Engine) (view.Step, error) {
		return e.Approve(ctx, storyID, step.Digest, approval.Grant{By: "Dev", Channel: approval.Terminal})
	})
	require.NoError(g.t, err)
	g.look()
}

// finish does what each step asks, until the Story has its commit. meanwhile comes before any `prism commit`.
func (g *game) finish(meanwhile func()) {
	const mostTurns = 40
	ending := committed
	step, err := g.send(command{})
	for turn := 0; step.State != view.Finished && len(g.faults) == 0; turn++ {
		refusal, refused := errors.AsType[*fault.Refusal](err)
		switch {
		case turn == mostTurns || err != nil && !refused:
			g.report(canFinish, "after %d turns: %v %s", turn, err, step.Brief)
		case refused:
			g.tally["refused: "+string(refusal.Code)]++
			step, err = g.send(command{})
		case strings.Contains(step.Brief, "while the checks ran") && g.unstage(checksReport):
			step, err = g.send(command{})
		case step.State == view.Blocked:
			step, err = g.unblock(step)
		case step.Step == story.Verify:
			step, err = g.judge(step)
		default:
			step, err = g.claim(step)
		}
	}
	switch {
	case len(g.faults) > 0:
	case step.Commit != nil && step.Commit.ID != "":
		g.examine(step.Commit.ID, step.Brief)
	default:
		ending = g.commitLater(step.Brief, meanwhile)
	}
	if len(g.faults) > 0 {
		ending = faulty
	}
	g.tally[ending]++
}

func (g *game) commitLater(closing string, meanwhile func()) (ending string) {
	atClose := g.files()
	meanwhile()
	g.noteAfterwards(atClose)
	g.note("prism commit")
	step, err := g.sendOrDie(command{Commit: true}, &g.kills)
	if err != nil && strings.Contains(err.Error(), "hook") {
		g.note("person removes the hook")
		g.remove(".git/hooks")
		g.noteAfterwards(atClose)
		step, err = g.send(command{Commit: true})
	}
	switch {
	case err == nil:
		g.examine(step.Commit.ID, closing)
		return committedLater
	case g.lostState && strings.Contains(err.Error(), "the verified text of"):
		return textLost
	default:
		g.report(canFinish, "prism commit: %v", err)
		return faulty
	}
}

// claim hands in the work, with a check that passes in the work tree.
func (g *game) claim(step view.Step) (view.Step, error) {
	if step.Step == story.Repair {
		g.repair(step.Brief)
	}
	g.agents["work.txt"] = true
	g.write("work.txt", g.token("story")+"\n")
	g.writeNeeds()
	// What it includes, it says each time: a claim may be killed or refused.
	artifact := testkit.Did + "\n" + g.exclusions() + pathsField("include", g.toInclude)
	g.note("agent submits %q, and needs %v", artifact, g.needs)
	return g.sendOrDie(command{Ticket: step.Ticket, Artifact: artifact}, &g.claimKills)
}

func (g *game) writeNeeds() {
	g.needs = lists.Filter(g.needs, func(n need) bool {
		text := strings.Replace(n.what, ".unti[d]y", " untidy", 1)
		return n.kind == "report" || n.kind == "program" && g.isFile(n.file) && g.isProgram(n.file) ||
			n.kind == "text" && strings.Contains(g.read(n.file), text)
	})
	g.agents["needs"] = true
	g.write("needs", strings.Join(lists.Map(g.needs, func(n need) string {
		return n.kind + " " + n.what + " " + n.file + "\n"
	}), ""))
}

// exclusions is the field with which the agent's next artifact leaves files out.
func (g *game) exclusions() string {
	defer func() { g.toExclude = nil }()
	return pathsField("exclude", g.toExclude)
}

func pathsField(name string, paths []string) string {
	return prose.When(len(paths) > 0, name+": ["+strings.Join(paths, ", ")+"]\n")
}

// repair answers a refused commit. The first try may change nothing that matters, and the third gives up all needs.
func (g *game) repair(brief string) {
	g.tally["repaired"]++
	if g.repairs++; g.repairs == 1 && g.chance(25) {
		return
	}
	for _, file := range slices.Sorted(maps.Keys(g.agents)) {
		if text := g.read(file); g.isFile(file) && untidyWork.MatchString(text) {
			g.write(file, untidyWork.ReplaceAllString(text, "$1 neat"))
		}
	}
	g.needs = lists.Filter(g.needs, func(n need) bool {
		switch {
		case g.repairs > 2:
			return false
		case !names(brief, n.file):
			return true
		case g.aside[n.file] && isIgnored(n.file) && g.chance(50):
			g.toInclude, g.included[n.file] = append(g.toInclude, n.file), true
			return true
		default:
			return g.chance(60) && g.choose(true, n.file)
		}
	})
}

// judge passes the Story. Moves that come after the brief may void that verdict.
func (g *game) judge(step view.Step) (view.Step, error) {
	most := g.unruly
	g.unruly = 0
	g.play(storyMoves, most)
	g.writeNeeds()
	artifact := testkit.Pass + g.exclusions()
	if g.verdicts++; g.verdicts > 1 {
		artifact = strings.Replace(artifact, "feat:", "fix:", 1)
	}
	g.note("agent passes the Story")
	return g.sendOrDie(command{Ticket: step.Ticket, Artifact: artifact}, &g.kills)
}

// unblock is the person's answer to a Story that waits for them.
func (g *game) unblock(step view.Step) (view.Step, error) {
	g.tally["blocked: "+string(step.BlockerKind)]++
	switch step.BlockerKind {
	case blocker.ForPerson:
		for _, file := range slices.Sorted(maps.Keys(g.persons)) {
			if strings.Contains(step.Remedy, file) && (g.chance(50) || !g.choose(false, file)) {
				g.choose(true, file)
			}
		}
		return g.send(command{})
	case blocker.Exhausted:
		retry := lifecycle.Retry{NoCommit: strings.Contains(step.Blocker, "hook refused") && g.chance(50)}
		if g.note("person retries: %+v", retry); !retry.NoCommit {
			g.remove(".git/hooks")
		}
		return g.call(func(e *engine.Engine) (view.Step, error) { return e.Retry(g.t.Context(), storyID, retry) })
	default:
		g.report(canFinish, "blocked: %s", step.Blocker)
		return step, nil
	}
}

// choose is a person's `prism include` or `prism exclude`. It reports whether Prism took it.
func (g *game) choose(include bool, file string) bool {
	g.note("person chooses %s: include is %t", file, include)
	before := g.included[file]
	g.included[file] = before || include // the command may go on to the commit
	_, err := g.call(func(e *engine.Engine) (view.Step, error) {
		return e.ChoosePaths(g.t.Context(), storyID, include, []string{g.path(file)})
	})
	refusal, refused := errors.AsType[*fault.Refusal](err)
	if err != nil && !refused {
		g.report(canFinish, "%v", err)
	}
	if refused && refusal.Code != fault.CheckFailed && refusal.Code != fault.TreeChanged { // those are about the verdict
		g.included[file] = before
		return false
	}
	g.included[file], g.excluded[file] = include, !include
	return true
}
