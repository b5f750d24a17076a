package commits

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
)

// move is something done to the repository. It is given one of the tracked files, and says false if it cannot be made.
type move func(g *game, file string) bool

// earlierMoves are a person's, before the Story.
var earlierMoves = map[string]move{
	"person edits": (*game).personEdits,
	"person stages": func(g *game, file string) bool {
		return g.personEdits(file) && g.stage(file)
	},
	"person stages a part": func(g *game, file string) bool {
		return g.personEdits(file) && g.stage(file) && g.personEditsLine(file, personsOtherLine)
	},
	"person stages and undoes": func(g *game, file string) bool {
		before := g.read(file)
		if !g.personEdits(file) {
			return false
		}
		g.stage(file)
		g.write(file, before)
		g.onlyStaged[file] = true
		return true
	},
	"person creates": func(g *game, _ string) bool { return g.personCreates("notes.txt") },
	"person stages a new one": func(g *game, _ string) bool {
		return g.personCreates("src/new.txt") && g.stage("src/new.txt")
	},
	"person has ignored files": func(g *game, _ string) bool {
		return g.personCreates("data/old.csv") && g.personCreates("mine.gen")
	},
	"person deletes": func(g *game, file string) bool {
		g.persons[file] = true
		g.remove(file)
		return true
	},
	"person renames": func(g *game, file string) bool {
		if !g.isFile(file) || g.isFile("moved.txt") {
			return false
		}
		g.persons[file], g.persons["moved.txt"] = true, true
		g.git("mv", file, "moved.txt")
		return true
	},
	"person sets a mode": func(g *game, file string) bool {
		g.persons[file] = true
		return os.Chmod(g.path(file), 0o755) == nil
	},
	"person links": func(g *game, file string) bool {
		g.persons["shortcut"] = true
		return os.Symlink(file, g.path("shortcut")) == nil
	},
}

// storyMoves are made while the Story is open.
var storyMoves = map[string]move{
	"agent edits":                   func(g *game, file string) bool { return g.agentEdits(file, storysLine) },
	"agent edits the person's line": func(g *game, file string) bool { return g.agentEdits(file, personsLine) },
	"agent edits the person's file": func(g *game, _ string) bool { return g.agentEdits(g.oneOf(g.persons), storysLine) },
	"agent overwrites": func(g *game, file string) bool {
		return g.isFile(file) && file != g.pulled && g.agentCreates(file)
	},
	"agent stages and edits again": func(g *game, file string) bool {
		return g.agentEdits(file, storysLine) && g.stage(file) && g.agentEdits(file, storysLine)
	},
	"agent deletes the person's file": func(g *game, _ string) bool { return g.agentDeletes(g.oneOf(g.persons)) },
	"agent creates":                   func(g *game, _ string) bool { return g.agentCreates("lib/" + g.name("txt")) },
	"agent creates an ignored file":   func(g *game, _ string) bool { return g.agentCreatesAside(g.name("gen")) },
	"agent adds to ignored data": func(g *game, _ string) bool {
		return g.agentCreatesAside("data/" + g.name("csv"))
	},
	"agent creates and excludes": func(g *game, _ string) bool {
		file := g.name("txt")
		g.toExclude = append(g.toExclude, file)
		return g.agentCreatesAside(file)
	},
	"agent writes a secret": func(g *game, _ string) bool {
		file := pick(g, ".env", g.name("txt"))
		g.agentCreatesAside(file)
		g.write(file, g.read(file)+"GITHUB_TOKEN="+secretValue+"\n")
		return true
	},
	"agent relies on the person's edit": func(g *game, _ string) bool {
		file := g.oneOf(g.persons)
		token := personsToken.FindString(g.read(file))
		if token == "" || isIgnored(file) { // what git ignored before the Story is a dependency, which no clone has
			return false
		}
		g.needs = append(g.needs, need{"text", token, file})
		return true
	},
	"agent has the check write a file": func(g *game, _ string) bool {
		g.needs = append(g.needs, need{"report", "-", checksReport})
		return true
	},
	"agent deletes":                   (*game).agentDeletes,
	"agent renames":                   (*game).agentRenames,
	"agent renames the person's file": func(g *game, _ string) bool { return g.agentRenames(g.oneOf(g.persons)) },
	"agent puts a folder for a file": func(g *game, file string) bool {
		if !g.isFile(file) {
			return false
		}
		g.agents[file] = true
		g.remove(file)
		return g.agentCreates(file + "/" + g.name("txt"))
	},
	"agent sets a mode": func(g *game, file string) bool {
		if !g.isFile(file) {
			return false
		}
		g.agents[file], g.programs[file], g.needs = true, true, append(g.needs, need{"program", "-", file})
		return os.Chmod(g.path(file), 0o755) == nil
	},
	"agent links": func(g *game, file string) bool {
		link := g.name("link")
		g.agents[link], g.needs = true, append(g.needs, need{"text", "line", link})
		return os.Symlink(file, g.path(link)) == nil
	},
	"agent puts a link for a file": func(g *game, file string) bool {
		g.agents[file] = true
		return g.isFile(file) && os.Remove(g.path(file)) == nil && os.Symlink("nowhere", g.path(file)) == nil
	},
	"agent ignores more":      func(g *game, _ string) bool { return g.agentIgnores("/notes.txt") },
	"agent ignores less":      func(g *game, _ string) bool { return g.agentIgnores("!/mine.gen") },
	"agent stages":            func(g *game, _ string) bool { return g.stage(g.agentsAlone()...) },
	"agent stages everything": func(g *game, _ string) bool { return g.stage(".") },
	"agent commits": func(g *game, _ string) bool {
		files := g.agentsAlone()
		if !g.stage(files...) {
			return false
		}
		// It fails if there is nothing new, or for a path that has become a folder.
		commit := []string{"commit", "--no-verify", "--message", "Work on " + g.name("txt"), "--"}
		_, err := g.try(realGit, append(commit, files...)...)
		return err == nil
	},
	"agent merges a side branch": func(g *game, _ string) bool {
		if g.agents["side.txt"] || !g.canStash() {
			return false
		}
		g.agents["side.txt"] = true
		g.gitAlone("merge", "--autostash", "--no-edit", pick(g, "--ff", "--no-ff"), "side")
		return true
	},
	"agent stashes and pops": func(g *game, _ string) bool {
		if !g.canStash() || strings.HasPrefix(g.git("stash", "push"), "No local changes") {
			return false
		}
		g.look()
		g.git("stash", "pop", "--index")
		return true
	},
	"person stashes": func(g *game, file string) bool {
		if !g.persons[file] || g.agents[file] || !g.isFile(file) || !g.canStash() {
			return false
		}
		g.git("stash", "push", "--", file)
		return true
	},
	"person edits and excludes": func(g *game, file string) bool {
		if g.agents[file] || !g.choose(false, file) {
			return false
		}
		g.meanwhile[file] = true
		return g.personEdits(file)
	},
	"person includes":     func(g *game, _ string) bool { return g.choose(true, g.oneOf(g.persons)) },
	"person excludes":     func(g *game, file string) bool { return g.choose(false, file) },
	"person pulls":        (*game).pull,
	"local state is lost": (*game).loseLocalState,
}

// laterMoves come between a Story's end without a commit, and `prism commit`.
var laterMoves = map[string]move{
	"person edits afterwards": func(g *game, file string) bool {
		if !g.personEditsLine(file, personsOtherLine) {
			return false
		}
		g.late[personsToken.FindString(strings.Split(g.read(file), "\n")[personsOtherLine])] = true
		return true
	},
	"person pulls":        (*game).pull,
	"local state is lost": (*game).loseLocalState,
}

// play makes up to so many random moves.
func (g *game) play(moves map[string]move, most int) {
	for range g.random.IntN(most + 1) {
		name, file := pick(g, slices.Sorted(maps.Keys(moves))...), pick(g, tracked...)
		g.make(moves[name], name, file)
	}
}

func (g *game) make(m move, name, file string) bool {
	g.note("%s (%s)", name, file)
	line := len(g.log) - 1
	made := m(g, file)
	if made {
		g.tally[name]++
	} else {
		g.log[line] += ": not possible"
	}
	return made
}

func pick[T any](g *game, options ...T) T { return options[g.random.IntN(len(options))] }

// oneOf picks from a set of paths. It gives the first tracked file for an empty one.
func (g *game) oneOf(set map[string]bool) string {
	if len(set) == 0 {
		return tracked[0]
	}
	file := pick(g, slices.Sorted(maps.Keys(set))...)
	g.note("  that is %s", file)
	return file
}

// token is a word that is nowhere else, and says who wrote it.
func (g *game) token(author string) string {
	g.tokens++
	return fmt.Sprintf("%s-%03d", author, g.tokens)
}

func (g *game) name(extension string) string { return g.token("file") + "." + extension }

func isIgnored(file string) bool { return path.Ext(file) == ".gen" || path.Dir(file) == "data" }

func (g *game) stage(files ...string) bool {
	if len(files) == 0 {
		return false
	}
	_, err := g.try(realGit, append([]string{"add", "--all", "--"}, files...)...) // it fails for one that is long gone
	return err == nil
}

func (g *game) unstage(file string) bool {
	g.note("agent unstages %s", file)
	_, err := g.try(realGit, "rm", "--cached", "--force", "--", file)
	return err == nil
}

func (g *game) personEdits(file string) bool { return g.personEditsLine(file, personsLine) }

func (g *game) personEditsLine(file string, line int) bool {
	if !g.isFile(file) {
		return false
	}
	g.persons[file] = true
	g.setLine(file, line, g.token("person")+" untidy")
	return true
}

func (g *game) personCreates(file string) bool {
	g.write(file, filler(file))
	return g.personEdits(file)
}

// agentEdits writes a line. The check may come to need it, and even need it as it is before a formatter has run.
func (g *game) agentEdits(file string, line int) bool {
	if !g.isFile(file) || g.persons[file] && isIgnored(file) {
		return false
	}
	token := g.token("story")
	g.agents[file] = true
	g.setLine(file, line, token+pick(g, "", " untidy"))
	if g.chance(70) {
		g.needs = append(g.needs, need{"text", token + pick(g, "", "", "", ".unti[d]y"), file})
	}
	return true
}

func (g *game) agentCreates(file string) bool {
	g.write(file, filler(file))
	return g.agentEdits(file, storysLine)
}

// agentCreatesAside creates a file that is to be left out.
func (g *game) agentCreatesAside(file string) bool {
	g.aside[file] = true
	return g.agentCreates(file)
}

func (g *game) agentDeletes(file string) bool {
	g.agents[file] = true
	g.remove(file)
	return true
}

func (g *game) agentRenames(file string) bool {
	if !g.isFile(file) || isIgnored(file) || g.meanwhile[file] { // Prism cannot tell an edit made meanwhile by its lines
		return false
	}
	to := g.name("txt")
	g.agents[file], g.agents[to], g.renamed[to] = true, true, file
	if g.persons[file] {
		g.persons[to] = true
	}
	require.NoError(g.t, os.Rename(g.path(file), g.path(to)))
	return g.chance(50) || g.agentEdits(to, storysLine)
}

func (g *game) agentIgnores(pattern string) bool {
	g.agents[".gitignore"] = true
	g.write(".gitignore", g.read(".gitignore")+pattern+"\n")
	return true
}

// agentsAlone lists the files that a careful agent would give to git.
func (g *game) agentsAlone() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g.agents)), func(file string) bool {
		return g.persons[file] || g.aside[file] || g.excluded[file] || g.isFolder(file) || g.isInFormerFile(file)
	})
}

func (g *game) isFolder(file string) bool {
	info, err := os.Lstat(g.path(file))
	return err == nil && info.IsDir()
}

func (g *game) isInFormerFile(file string) bool { return slices.Contains(tracked, path.Dir(file)) }

// canStash reports whether git can put the work aside and bring it back. It cannot where a folder has taken a file's
// place, and it would drop a new file that is staged and has since been moved.
func (g *game) canStash() bool {
	return !slices.ContainsFunc(tracked, g.isFolder) && len(g.renamed) == 0
}

func (g *game) pull(file string) bool {
	if g.pulled != "" || !g.isFile(file) || !g.canStash() {
		return false
	}
	g.pulled = file
	branch := fmt.Sprintf("edit-%d", slices.Index(tracked, file))
	g.gitAlone("pull", "--autostash", "--no-edit", pick(g, "--rebase", "--no-rebase"), "origin", branch)
	return true
}

func (g *game) loseLocalState(string) bool {
	g.lostState = true
	g.remove(".prism/local")
	return true
}
