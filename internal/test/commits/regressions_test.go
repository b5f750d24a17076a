package commits

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Each of these games once broke a rule. A move is made on the first tracked file.
func TestGamesThatOnceWentWrong(t *testing.T) {
	for name, script := range map[string]struct{ earlier, story, later string }{
		"a renamed file keeps the person's lines": {earlier: "person edits", story: "agent renames"},
		"a renamed untracked file stays the person's": {
			earlier: "person creates", story: "agent renames the person's file",
		},
		"a staged edit stays in the index when its file is overwritten": {
			earlier: "person stages", story: "agent overwrites",
		},
		"a staged new file stays in the index when it is deleted": {
			earlier: "person stages a new one", story: "agent deletes the person's file",
		},
		"the index of a shared file keeps no outdated line of the Story's": {
			earlier: "person edits", story: "agent stages and edits again",
		},
		"a line that is only staged outlasts the Story's edit of it": {
			earlier: "person stages and undoes", story: "agent edits the person's line",
		},
		"a verified text that is gone is said to be": {
			story: "agent edits", later: "local state is lost, person edits afterwards",
		},
		"a line that is only staged outlasts a later commit": {
			earlier: "person stages and undoes", story: "agent edits", later: "local state is lost",
		},
		"a staged file gives way to a folder only on a person's word": {
			earlier: "person stages and undoes", story: "agent puts a folder for a file",
		},
		"a file that is no longer ignored stays the person's": {
			earlier: "person has ignored files", story: "agent ignores less",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, 1)
			if script.later != "" {
				g.configure("proof: off", "commit: never")
			}
			g.follow(earlierMoves, script.earlier)
			g.begin()
			g.follow(storyMoves, script.story)
			g.finish(func() { g.follow(laterMoves, script.later) })
			g.mustHold()
		})
	}
}

func TestAStashOfAnotherFileCostsNoStagedEdit(t *testing.T) {
	g := newGame(t, 1)
	g.follow(earlierMoves, "person stages")
	g.personEdits(tracked[1])
	g.begin()
	g.git("stash", "push", "--", tracked[1]) // the stash holds all that is staged, too
	g.follow(storyMoves, "agent overwrites")
	g.finish(func() {})
	g.mustHold()
}

func TestALaterCommitNamesTheHookThatBreaksACheck(t *testing.T) {
	g := newGame(t, 1)
	g.configure("proof: off", "commit: never")
	g.install(hooks[0])
	g.begin()
	g.follow(storyMoves, "agent edits")
	g.setLine(tracked[0], storysLine, "story-900 untidy")
	g.needs = []need{{"text", "story-900.unti[d]y", tracked[0]}}
	g.finish(func() {})
	g.mustHold()
	require.Contains(t, strings.Join(g.log, "\n"), "A git hook rewrote "+tracked[0])
}

// follow makes some moves, whose names are joined by commas.
func (g *game) follow(moves map[string]move, names string) {
	for name := range strings.SplitSeq(names, ", ") {
		require.True(g.t, name == "" || g.make(moves[name], name, tracked[0]), name)
	}
}
