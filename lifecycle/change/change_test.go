package change

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"prism/lifecycle/record"
)

func TestWhyAPathIsLeftOut(t *testing.T) {
	person := func(path string) Scope {
		return Scope{Choices: []record.PathChoice{{Path: path, Include: true, ByPerson: true}}}
	}
	agent := func(include bool) Scope { return Scope{Choices: []record.PathChoice{{Path: "a", Include: include}}} }
	secret := Path{Name: "a/.env", New: true, Untracked: true, Content: record.Secret}
	for name, each := range map[string]struct {
		scope Scope
		path  Path
		want  record.Reason
	}{
		"an ordinary edit":            {Scope{}, Path{Name: "a"}, ""},
		"a secret":                    {agent(true), secret, record.Secret},
		"its folder, by a person":     {person("a"), secret, record.Secret},
		"itself, by a person":         {person("a/.env"), secret, ""},
		"a glob in the plan":          {Scope{Planned: []string{"a/*"}}, secret, record.Secret},
		"itself, in the plan":         {Scope{Planned: []string{"a/.env"}}, secret, ""},
		"an earlier edit, by agent":   {agent(true), Path{Name: "a", Earlier: record.Earlier}, record.Earlier},
		"an overlap, by a person":     {person("a"), Path{Name: "a", Earlier: record.Overlap}, ""},
		"a tracked file, by an agent": {agent(false), Path{Name: "a"}, ""},
		"an untracked one":            {agent(false), Path{Name: "a/b", Untracked: true}, record.ExcludedByAgent},
		"another project's":           {agent(true), Path{Name: "a/b", InAnotherProject: true}, record.OtherProject},
		"that, in the plan":           {Scope{Planned: []string{"a"}}, Path{Name: "a/b", InAnotherProject: true}, ""},
		"a check's output":            {Scope{}, Path{Name: "a", Untracked: true, Byproduct: true}, record.Byproduct},
		"that, included":              {agent(true), Path{Name: "a", Untracked: true, Byproduct: true}, ""},
		"a nested repository":         {person("a"), Path{Name: "a", Repository: true}, record.NestedRepository},
	} {
		assert.Equal(t, each.want, each.scope.WhyLeftOut(each.path), name)
	}
	assert.True(t, person("a/b").Reaches("a"))
	assert.False(t, person("a/b").Reaches("ab"))
}

func TestWhatAFileIs(t *testing.T) {
	assert.Equal(t, record.Program, ContentOf("app", []byte("\x7fELF\x02\x00")))
	assert.Empty(t, ContentOf("notes", []byte("MZ is a pair of letters")))
	assert.Equal(t, record.Secret, ContentOf("deploy/.env", nil))
	assert.True(t, IsThrowaway("web/coverage.xml"))
	for name, want := range map[string]Role{"a/node_modules": Dependencies, "x.pyc": ToolCache, "dist": Output,
		"lib": NoRole} {
		role, _ := WellKnown(name, true)
		assert.Equal(t, want, role, name)
	}
	role, _ := WellKnown("build/main.go", false)
	assert.Equal(t, NoRole, role, "unless git ignores it, that is source")
}

func TestAlarmingPatches(t *testing.T) {
	token := "ghp_" + "Zq7Lm2Xv9Kd4Rt8Bn1Wc6Hy3Jp5Gs0FaEuTi"
	for hunk, want := range map[string][]AlarmKind{
		"-a\n+b\n":                   nil,
		"-café\n+caf\uFFFD\n":        {TextReplaced},
		"-a\n-b\n+a\r\n+b\r\n":       {LineEndsChanged},
		"-b\n+b\r\n a\n":             nil,
		"-caf\xe9\n+café\n":          {EncodingChanged},
		"-a\n+\uFEFFa\n":             {EncodingChanged},
		"+key = \"" + token + "\"\n": {SecretAdded},
		"-key = \"" + token + "\"\n": nil,
	} {
		patch, damage := Readable("diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n" + hunk)
		assert.Equal(t, want, damage, hunk)
		assert.NotContains(t, patch, token)
		for _, alarm := range DiffOf([]FileDiff{{FileStat: record.FileStat{Path: "f.txt"}, Damage: damage}}).Alarms {
			assert.Contains(t, alarm.String(), "f.txt")
		}
	}
}

func TestVanished(t *testing.T) {
	assert.True(t, Vanished("a\n", "a\nb\n", "a\nc\n"))
	assert.False(t, Vanished("a\n", "a\nb\n", "a\n  b\nc\n"), "a formatter undoes nothing")
}

func TestAMessageEndsInItsTrailer(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "s\n\nPrism-Story: s\n",
		"Greet\x1b[2J\r\n---\nmore":      "Greet\n ---\nmore\n\nPrism-Story: s\n",
		"Greet\n\nprism-story: other":    "Greet\n\nPrism-Story: s\n",
		"Greet\n\nSigned-off-by: Dev\n ": "Greet\n\nSigned-off-by: Dev\nPrism-Story: s\n",
	} {
		assert.Equal(t, want, Message(text, "s"))
		assert.Equal(t, want, Message(want, "s"))
	}
}

func TestACrowdIsNamedByItsFolder(t *testing.T) {
	tree := Tree{LeftOut: []record.LeftOut{{Path: "dist", Reason: record.BuildOutput},
		{Path: "out/key", Reason: record.Secret}}}
	for i := range 30 {
		tree.LeftOut = append(tree.LeftOut, record.LeftOut{Path: fmt.Sprint("out/", i), Reason: record.Byproduct})
	}
	assert.Equal(t, []record.LeftOut{tree.LeftOut[1], {Path: "out/**", Reason: record.Byproduct}}, tree.Named())
	assert.Len(t, tree.Extras(), 32)
}

func TestRewritten(t *testing.T) {
	assert.Equal(t, []record.Edit{{Path: "a", From: "1", To: "3"}, {Path: "b", To: "4"}},
		Rewritten([]record.Edit{{Path: "a", From: "1", To: "2"}},
			[]record.Edit{{Path: "a", From: "2", To: "3"}, {Path: "b", To: "4"}}))
}
