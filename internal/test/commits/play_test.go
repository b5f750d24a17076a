package commits

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"prism/internal/test/testkit"
)

func TestAVerifiedCommitHoldsInRandomPlay(t *testing.T) {
	const sampled, all = 16, 2000
	first, last, stride := 1, sampled, 1
	switch {
	case *only != 0:
		first, last = *only, *only
	case *long:
		first, stride = testkit.Shard(t, *shard)
		last = all
	}
	games, tally := 0, map[string]int{}
	for seed := first; seed <= last; seed += stride {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			games++
			g := newGame(t, seed)
			g.playAtRandom()
			g.mustHold()
			for what, count := range g.tally {
				tally[what] += count
			}
		})
	}
	summary := fmt.Sprintf("%d games", games)
	for _, what := range slices.Sorted(maps.Keys(tally)) {
		summary += fmt.Sprintf("\n%5d %s", tally[what], what)
	}
	t.Log(summary)
	if games >= sampled { // a Prism that never closed a Story would break no other rule
		assert.Greater(t, tally[committed], games/2)
		assert.Greater(t, tally[committed]+tally[committedLater], games*9/10)
		for _, what := range []string{committedLater, "killed", "repaired"} {
			assert.Positive(t, tally[what], what)
		}
	}
}

func (g *game) mustHold() {
	for _, broken := range slices.Sorted(maps.Keys(g.faults)) {
		g.t.Errorf("broken: %s: %s", broken, g.faults[broken])
	}
}

// Each fault is planted in the git that Prism runs.
func TestThePlayFindsPlantedFaults(t *testing.T) {
	if !*long {
		t.Skip("it is part of the long run")
	}
	const afterCommit = `case "$1" in update-ref) "$git" "$@" && %s; exit; esac`
	replacing := func(argument, with string) string {
		return fmt.Sprintf(`for each; do shift; [ "$each" = %s ] && each=%s; set -- "$@" "$each"; done`, argument, with)
	}
	plants := []struct {
		name, script string
		breaks       rule
	}{
		{"ignored files go unseen", replacing("--ignored=matching", "--ignored=no"), clonePasses},
		{"links go unseen", `case "$1" in status) set -- "$@" -- ':!*.link' ':!shortcut'; esac`, allNamed},
		{"a folder goes unseen", `case "$1" in status) set -- "$@" -- ':!lib'; esac`, allWork},
		{"a merge keeps the person's lines", `case "$1" in merge-file) exec cat "$5"; esac`, nothingTheirs},
		{"the index is reset", fmt.Sprintf(afterCommit, `"$git" reset -q`), indexStays},
		{"the files are reset", fmt.Sprintf(afterCommit, `"$git" checkout -q .`), bytesStay},
		{"the commit is made twice", fmt.Sprintf(afterCommit,
			`"$git" update-ref HEAD "$("$git" log -1 --format=%B | "$git" commit-tree -p HEAD HEAD:)"`), oneCommit},
		{"the branch never moves", `case "$1" in update-ref) exit 1; esac`, canFinish},
	}
	nth, count := testkit.Shard(t, *shard)
	for i := nth - 1; i < len(plants); i += count {
		t.Run(plants[i].name, func(t *testing.T) {
			const mostGames = 150
			bin := folder{t, t.TempDir()}
			bin.write("git", gitWrapper(plants[i].script))
			t.Setenv("PATH", pathWith(bin.dir))
			for seed := 1; seed <= mostGames; seed++ {
				g := newGame(t, seed)
				if g.playAtRandom(); g.faults[plants[i].breaks] != "" {
					t.Logf("found in game %d", seed)
					return
				}
			}
			t.Errorf("%d games have not broken the rule that %s", mostGames, plants[i].breaks)
		})
	}
}
