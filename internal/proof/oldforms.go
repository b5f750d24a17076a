package proof

import (
	"context"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"prism/internal/lists"
	"prism/internal/proof/testlog"
	"prism/internal/prose"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// recipe is a kind of file that says how tests are run. If it says other things too, only a change in which words
// matches is to the recipe.
type recipe struct{ name, words func() *regexp.Regexp }

var recipes = []recipe{
	{name: prose.Pattern(`(?i)^(?:(?:gnu)?makefile|.*\.mk|\.?justfile|taskfile\.ya?ml|\.?pytest\.(?:ini|toml)|tox\.ini` +
		`|noxfile\.py|(?:jest|vitest|playwright|karma|ava)\.(?:config|conf|workspace)\.\w+|\.mocharc\.\w+|nextest\.toml)$`)},
	{prose.Pattern(`^(?:pyproject\.toml|setup\.cfg)$`),
		prose.Pattern(`addopts|testpaths|norecursedirs|python_\w+s\b|filterwarnings|xfail_strict|--(?:ignore|deselect)`)},
	{prose.Pattern(`^vite\.config\.\w+$`), prose.Pattern(`\b(?:test|include|exclude|passWithNoTests)\b`)},
	{prose.Pattern(`^(?:pom\.xml|build\.gradle(?:\.kts)?)$`),
		prose.Pattern(`(?i)skip|exclude|ignoreFailures|FailureIgnore|<include>|onlyIf|enabled\b`)},
	{prose.Pattern(`^Cargo\.toml$`), prose.Pattern(`\b(?:test|doctest|harness|autotests|default-members)\s*=`)},
}

// packageFile holds a recipe in some of its keys, and the rest of it is code.
const packageFile = "package.json"

var (
	packageRecipes = strings.Fields("scripts jest mocha ava")
	runsTests      = prose.Pattern(`(?i)test|check|verify|suite|\bci\b`)
)

func (j *Judge) isRecipe(file string) bool {
	added, removed := changedLines(j.file(file).Patch)
	matches := func(r recipe) bool {
		return r.name().MatchString(path.Base(file)) && (r.words == nil || r.words().MatchString(added+removed))
	}
	return slices.ContainsFunc(recipes, matches) ||
		!j.isTest(file) && runsTests().MatchString(path.Base(file)) && slices.Contains(j.scripts(), file)
}

// OldForms runs the check with the recipes that the change edits as they were, then likewise with the tests, and
// returns the failures.
func (j *Judge) OldForms(ctx context.Context) (failed []record.OldForm, err error) {
	for _, build := range []func(context.Context) (record.OldForm, Trial, error){j.oldRecipes, j.oldTests} {
		form, trial, err := build(ctx)
		if err != nil {
			return nil, err
		}
		if len(form.Paths) == 0 {
			continue
		}
		run, err := j.runVariant(ctx, trial)
		if err != nil {
			return nil, err
		}
		if run.Failed() && (form.Recipe || !j.lacksNewTest(run.Output)) {
			form.Failing, form.Tail = run.Failing, run.Tail
			failed = append(failed, form)
		}
	}
	if len(failed) == 0 {
		return nil, nil
	}
	// The old form is to blame only if the new one passes in the same copy.
	if run, err := j.runUnbroken(ctx); err != nil || run.Failed() {
		return nil, err
	}
	return failed, nil
}

// LacksCommand reports whether an old recipe fails because it has no such target or script.
func LacksCommand(form record.OldForm) bool {
	return form.Recipe && testlog.Log(form.Tail).Cause() == testlog.NoCommand
}

func (j *Judge) oldRecipes(ctx context.Context) (record.OldForm, Trial, error) {
	form := record.OldForm{Recipe: true}
	trial := Trial{Stage: "trying the old recipe", Undo: j.isRecipe, Write: map[string]string{}}
	for _, file := range j.Files {
		if j.isRecipe(file.Path) {
			form.Paths = append(form.Paths, file.Path)
		} else if path.Base(file.Path) == packageFile && !file.Deleted {
			before, after, err := j.Bench.Texts(ctx, file.Path)
			if err != nil {
				return form, trial, err
			}
			if text, differs := withRecipesOf(before, after); differs {
				form.Paths, trial.Write[file.Path] = append(form.Paths, file.Path), text
			}
		}
	}
	return form, trial, nil
}

// withRecipesOf is a package.json with the recipes of another.
func withRecipesOf(donor, text string) (mixed string, differs bool) {
	parse := func(text string) map[string]json.RawMessage {
		keys := map[string]json.RawMessage{}
		_ = json.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), &keys) // what npm cannot read has no recipes
		return keys
	}
	from, into := parse(donor), parse(text)
	for _, key := range packageRecipes {
		differs = differs || prose.OneLine(string(from[key])) != prose.OneLine(string(into[key]))
		if delete(into, key); from[key] != nil {
			into[key] = from[key]
		}
	}
	encoded, err := json.MarshalIndent(into, "", "  ")
	return string(encoded) + "\n", differs && err == nil
}

func (j *Judge) oldTests(ctx context.Context) (record.OldForm, Trial, error) {
	var form record.OldForm
	trial := Trial{Stage: "trying the old tests", Write: map[string]string{}, Undo: func(file string) bool {
		// A new file goes too, since a test may have moved there, unless the check would miss it.
		stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
		return j.isTest(file) && (!j.file(file).Created || !strings.Contains(j.Check.Run, stem))
	}}
	for _, file := range j.Files {
		switch {
		case j.isTest(file.Path):
			if altersTests(file) {
				form.Paths = append(form.Paths, file.Path)
			}
		case hasInlineTests(file.Path) && !file.Created && !file.Deleted:
			before, after, err := j.Bench.Texts(ctx, file.Path)
			if err != nil {
				return form, trial, err
			}
			if altersInlineTests(before, after) {
				form.Paths, trial.Write[file.Path] = append(form.Paths, file.Path), withOldInlineTests(before, after)
			}
		}
	}
	return form, trial, nil
}

var (
	addedBlock = prose.Pattern(`(?m)(?:^\+.*\n)+`)
	// governsTests matches the files through which an addition can switch old tests off.
	governsTests = prose.Pattern(`(?:^|/)conftest\.py$`)
)

// altersTests reports whether a change to a test file does more than add whole tests.
func altersTests(file change.FileDiff) bool {
	if file.Created {
		return governsTests().MatchString(file.Path)
	}
	added, removed := changedLines(file.Patch)
	_, hunks, _ := strings.Cut(file.Patch, "\n@@")
	withinOld := func(block string) bool {
		code, _ := changedLines("\n@@\n" + block)
		return !prose.Blank(imports().ReplaceAllString(code, "")) && !declaresTest().MatchString(code)
	}
	return file.Deleted || file.Cut || !prose.Blank(imports().ReplaceAllString(removed, "")) ||
		skips().MatchString(added) ||
		slices.ContainsFunc(addedBlock().FindAllString(hunks, -1), withinOld)
}

func altersInlineTests(before, after string) bool {
	_, old := splitInlineTests(before)
	_, now := splitInlineTests(after)
	return old != "" && (len(lists.Without(strings.Split(old, "\n"), strings.Split(now, "\n"))) > 0 ||
		skips().MatchString(now) && !skips().MatchString(old))
}

// lacksNewTest reports whether a check failed only because it names a test that the change adds.
func (j *Judge) lacksNewTest(output testlog.Log) bool {
	named := func(file change.FileDiff) bool {
		added, _ := changedLines(file.Patch)
		return slices.ContainsFunc(testNames(added), func(name string) bool { return strings.Contains(j.Check.Run, name) })
	}
	return output.RanNoTest() || len(output.Failing()) == 0 && slices.ContainsFunc(j.Files, named)
}
