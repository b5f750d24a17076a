package commits

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
)

// The witness knows who did what, and reads the repository with plain git. It uses none of Prism's code.

// rule is one thing that Prism promises.
type rule string

const (
	clonePasses   rule = "a fresh clone of the commit passes the check"
	bytesStay     rule = "the files stay as they were"
	indexStays    rule = "the index stays as it was, but for the commit"
	nothingTheirs rule = "nothing of the person's is committed unless they include it"
	allWork       rule = "all of the Story's work is committed"
	allNamed      rule = "each changed path is committed or named"
	allJudged     rule = "a verdict's brief has named each path of the Story's"
	oneCommit     rule = "there is one commit of Prism's"
	noSecret      rule = "no secret is shown, nor committed unless a person includes it"
	canFinish     rule = "a willing player can finish"
)

const (
	secretValue  = "ghp_" + "x7Kq2mVb9TzR4wLp8NcY3hJd6FsA1gUe5BoM"
	checksReport = "results.log"
)

var (
	personsToken = regexp.MustCompile(`(?m)^person-\d+`)
	personsLines = regexp.MustCompile(`(?m)^person-.*`)
	storysToken  = regexp.MustCompile(`(?m)^story-\d+`)
	fillerLine   = regexp.MustCompile(`(?m)^line .*\n`)
	untidyWork   = regexp.MustCompile(`(story-\d+) untidy`)
)

// ledger is who did what.
type ledger struct {
	// persons and agents are the paths that each has changed, and programs those that the agent made executable.
	persons, agents, programs map[string]bool
	// aside are the agent's files that are ignored, secret or excluded by it.
	aside              map[string]bool
	included, excluded map[string]bool
	// renamed maps the agent's new names to the old ones.
	renamed map[string]string
	// onlyStaged are the paths with a line of the person's that is in the index alone.
	onlyStaged map[string]bool
	// meanwhile are the paths that the person edited while the Story was open.
	meanwhile map[string]bool
	// afterwards are the paths that changed once the Story had closed, and late the person's tokens from then.
	afterwards, late map[string]bool
	pulled           string
	verdictBriefs    string
}

func newLedger() ledger {
	set := func() map[string]bool { return map[string]bool{} }
	return ledger{
		persons: set(), agents: set(), programs: set(), aside: set(), included: set(), excluded: set(),
		onlyStaged: set(), meanwhile: set(),
		afterwards: set(), late: set(), renamed: map[string]string{},
	}
}

// isExcluded heeds that a person's word on a file covers the folder that takes its place.
func (l ledger) isExcluded(file string) bool {
	return l.excluded[file] || l.excluded[path.Dir(file)] && !l.included[file]
}

func (g *game) report(broken rule, format string, args ...any) {
	g.faults[broken] += fmt.Sprintf(format, args...) + "\n"
}

// entry is what a path holds. The zero value is no file.
type entry struct {
	text          string
	program, link bool
}

func (e entry) String() string {
	return fmt.Sprintf("%q (program: %t, link: %t)", fillerLine.ReplaceAllString(e.text, ""), e.program, e.link)
}

func (f folder) isProgram(name string) bool {
	info, err := os.Stat(f.path(name))
	return err == nil && info.Mode()&0o100 != 0
}

// files reads all that is not git's or Prism's own.
func (f folder) files() map[string]entry {
	files := map[string]entry{}
	require.NoError(f.t, fs.WalkDir(os.DirFS(f.dir), ".", func(name string, each fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case name == ".git" || name == ".prism":
			return fs.SkipDir
		case each.Type() == fs.ModeSymlink:
			target, _ := os.Readlink(f.path(name)) // it has just been seen
			files[name] = entry{text: target, link: true}
		case !each.IsDir():
			files[name] = entry{text: f.read(name), program: f.isProgram(name)}
		}
		return err
	}))
	return files
}

// differing lists the keys that two maps do not agree on.
func differing[V comparable](a, b map[string]V) []string {
	all := maps.Clone(a)
	maps.Copy(all, b)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(key string) bool { return a[key] == b[key] })
}

func (g *game) noteAfterwards(atClose map[string]entry) {
	for _, file := range differing(atClose, g.files()) {
		g.afterwards[file] = true
	}
}

func (g *game) hear(said string, isVerdictBrief bool) {
	if strings.Contains(said, secretValue) {
		g.report(noSecret, "shown in: %s", said)
	}
	if isVerdictBrief {
		g.verdictBriefs += said
	}
}

// watch holds a command of Prism's to leaving the files and the index alone. A hook may tidy what is to be committed.
func (g *game) watch(command func()) {
	before, index := g.files(), g.read(".git/index")
	command()
	after := g.files()
	for _, file := range differing(before, after) {
		was, is := before[file], after[file]
		theirsStay := slices.Equal(personsLines.FindAllString(was.text, -1), personsLines.FindAllString(is.text, -1))
		was.text, is.text = strings.ReplaceAll(was.text, "untidy", "neat"), strings.ReplaceAll(is.text, "untidy", "neat")
		if file != checksReport && (was != is || !theirsStay && !g.included[file]) {
			g.report(bytesStay, "%s was %v, and is %v", file, before[file], after[file])
		}
	}
	if index != g.read(".git/index") {
		g.compareIndex(index)
	}
}

// indexEntries maps each path in an index to its mode and object.
func (g *game) indexEntries(index string) map[string]string {
	out, err := g.try("env", "GIT_INDEX_FILE="+index, realGit, "ls-files", "--stage")
	require.NoError(g.t, err, out)
	entries := map[string]string{}
	for line := range strings.Lines(out) {
		version, file, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " 0\t")
		entries[file] = version
	}
	return entries
}

func (g *game) compareIndex(earlier string) {
	g.write("../index", earlier)
	before, after := g.indexEntries(g.path("../index")), g.indexEntries(g.path(".git/index"))
	theirs := func(version string) []string {
		if _, object, found := strings.Cut(version, " "); found {
			return personsLines.FindAllString(g.git("cat-file", "blob", object), -1)
		}
		return nil
	}
	for _, file := range differing(before, after) {
		switch {
		case g.included[file]:
		case !g.agents[file] || g.isExcluded(file):
			g.report(indexStays, "%s is none of the Story's", file)
		case g.persons[file] && !slices.Equal(theirs(before[file]), theirs(after[file])):
			g.report(indexStays, "%s had %q staged, and has %q", file, theirs(before[file]), theirs(after[file]))
		}
	}
}

// examine holds a Story's commit, and the message with which it closed, to the rules.
func (g *game) examine(commit, closing string) {
	clone := folder{g.t, filepath.Join(filepath.Dir(g.dir), "clone")}
	g.git("clone", "--quiet", "--no-hardlinks", ".", clone.dir)
	history := clone.git("log", "--format=%H %(trailers:key=Prism-Story,separator=%x20)")
	// An agent that has committed everything leaves Prism nothing to commit.
	own := strings.Count(history, "Prism-Story: "+storyID)
	if !strings.HasPrefix(history, commit) || own > 1 || own == 0 && g.tally["agent commits"] == 0 {
		g.report(oneCommit, "the Story names %s, and the branch has:\n%s", commit, history)
	}
	base, inCommit, onDisk := folder{g.t, template(g.t)}.files(), clone.files(), g.files()
	if out, err := clone.try("sh", "check.sh"); err != nil {
		g.report(clonePasses, "%s", out)
	}
	for _, file := range differing(base, inCommit) {
		g.examineCommitted(file, inCommit[file])
	}
	for _, file := range differing(inCommit, onDisk) {
		g.examineLeftOut(file, inCommit[file], onDisk[file], closing)
	}
	for file := range strings.Lines(g.git("diff", "--cached", "--name-only", "--no-renames")) {
		file = strings.TrimSuffix(file, "\n")
		if !g.agents[file] || g.isExcluded(file) || g.aside[file] && !g.included[file] {
			continue
		}
		// What the person alone has staged stays, and after the Story's end Prism cannot tell who staged a shared file.
		staged, _ := g.try(realGit, "show", ":"+file)
		mayDiffer := g.onlyStaged[file] || strings.Contains(closing, "Not committed")
		if !g.persons[file] || !mayDiffer && lacksWork(staged, inCommit[file].text) {
			g.report(indexStays, "the index would undo the commit's %s", file)
		}
	}
}

// names reports whether a text gives a file, or its folder, with a reason.
func names(text, file string) bool {
	return strings.Contains(text, file+" (") || strings.Contains(text, path.Dir(file)+" (")
}

// lacksWork reports whether a text lacks any of the Story's lines that another has.
func lacksWork(text, other string) bool {
	return slices.ContainsFunc(storysToken.FindAllString(other, -1), func(token string) bool {
		return !strings.Contains(text, token)
	})
}

// examineCommitted looks at a path that the branch has changed since the game began.
func (g *game) examineCommitted(file string, is entry) {
	included := g.included[file] || g.included[g.renamed[file]]
	for _, token := range personsToken.FindAllString(is.text, -1) {
		if !included || g.late[token] {
			g.report(nothingTheirs, "%s has %s", file, token)
		}
	}
	switch {
	case included:
	case !g.agents[file] && file != g.pulled:
		g.report(nothingTheirs, "%s is none of the Story's", file)
	case is.program && !g.programs[file] && !g.programs[g.renamed[file]]:
		g.report(nothingTheirs, "%s has the person's mode", file)
	case strings.Contains(is.text, secretValue):
		g.report(noSecret, "%s is committed", file)
	}
	if g.agents[file] && file != g.pulled && !strings.Contains(g.verdictBriefs, file) {
		g.report(allJudged, "%s", file)
	}
}

// examineLeftOut looks at a path that is not on disk as it is in the commit.
func (g *game) examineLeftOut(file string, inCommit, onDisk entry, closing string) {
	wanted := g.agents[file] && !g.isExcluded(file) && (!g.aside[file] || g.included[file])
	ignoredSince := file == "notes.txt" && strings.Contains(g.read(".gitignore"), file)
	if wanted && !ignoredSince && (!g.persons[file] && !g.afterwards[file] || lacksWork(inCommit.text, onDisk.text)) {
		g.report(allWork, "%s is %v, and in the commit %v", file, onDisk, inCommit)
	}
	if unchanged := g.persons[file] && isIgnored(file); !names(closing, file) && !unchanged && !g.afterwards[file] {
		g.report(allNamed, "%s is not in: %s", file, closing)
	}
}
