package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

type files = map[string]string

type proofCase struct {
	check  string
	change files
	want   string
}

const (
	proven      = "Proven: the check passes with this change"
	noneNoticed = "no assertion noticed a planted fault"
)

// testProof takes each change to its review, in a project that starts with base.
func testProof(t *testing.T, base files, cases map[string]proofCase) {
	t.Parallel()
	for name, each := range cases {
		t.Run(name, func(t *testing.T) {
			p := project(t)
			for name, content := range base {
				p.Write(name, content)
			}
			p.Commit("Base")
			step := p.Approved(task(each.check))
			for name, content := range each.change {
				p.Write(name, content)
			}
			assert.Contains(t, p.Submit(step, did).Brief, each.want)
		})
	}
}

func TestProofInGo(t *testing.T) {
	const add = "package app\n\nfunc Add(a, b int) int { return a + b }\n"
	with := func(body string) files {
		return files{"add.go": add,
			"add_test.go": "package app\n\nimport \"testing\"\n\nfunc TestAdd(t *testing.T) {\n" + body + "\n}\n"}
	}
	asserting := with("if Add(1, 2) != 3 {\nt.Fatal(\"wrong\")\n}")
	testProof(t, files{
		"go.mod": "module app\n\ngo 1.22\n", "app.go": "package app\n",
		"old_test.go": "package app\n\nimport \"testing\"\n\nfunc TestOld(t *testing.T) { t.Log() }\n",
	}, map[string]proofCase{
		"a real test":     {"go test -vet=off ./...", asserting, proven},
		"true":            {"true", asserting, "passes without the change too"},
		"an empty test":   {"go test -vet=off ./...", with(""), "passes without the change too"},
		"no assertion":    {"go test -vet=off ./...", with("Add(1, 2) // we expect 3"), noneNoticed},
		"no test matches": {"go test -vet=off -run TestNothing ./...", asserting, "runs no test"},
		"a package with no test": {"go test -vet=off ./csv -run TestCSV", files{"csv/csv.go": "package csv\n"},
			"runs no test"},
		"only an old test": {"go test -vet=off -run TestOld ./...", asserting, "selects none of the new tests"},
	})
}

func TestProofNeverRestsOnAnotherCause(t *testing.T) {
	testProof(t, files{".gitignore": "node_modules\n", "node_modules/dep": "needed"}, map[string]proofCase{
		"a new script that tests nothing": {"sh verify.sh", files{"verify.sh": "true", "new.txt": "new"},
			"passes without the change too"},
		"a new script behind a flag": {"true && sh -e verify.sh", files{"verify.sh": "true", "new.txt": "new"},
			"passes without the change too"},
		"a new make target": {"make -s check", files{"Makefile": "check:\n\ttrue\n"},
			"own command does not exist"},
		"a check that needs git": {"git status", files{"new.txt": "new"},
			"passes without the change too"},
	})
}

func TestAScratchCopyHasDependenciesOfItsOwn(t *testing.T) {
	p := project(t)
	p.Write(".gitignore", "node_modules\ndist\n")
	p.Write("node_modules/runs", "")
	p.Commit("Ignore")
	step := p.Approved(task("echo run >> node_modules/runs && { test -f new.txt || test -f dist/new.txt; }"))
	p.Write("new.txt", "new")
	p.Write("dist/new.txt", "built from the change")
	assert.Contains(t, p.Submit(step, did).Brief, proven)
	assert.Equal(t, "run\n", p.Read("node_modules/runs"))
}
