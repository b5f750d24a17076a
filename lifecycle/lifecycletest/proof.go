package lifecycletest

import (
	"strings"

	"prism/lifecycle/outside"
	"prism/lifecycle/record"
)

// Proof tries the check on the files as they were, and then with faults.
func (t workTree) Proof(check record.Check, since record.Mark) (record.Proof, bool) {
	if failingFile(check, t.filesAt(since)) == "" {
		return record.Proof{Doubt: record.PassesWithout}, true
	}
	proof := t.plant(check)
	proof.OldForms = t.oldForms(since)
	return proof, true
}

// plant puts two faults in each of a check's files that says how well it is tested. Both are noticed in "ok-tested",
// one in "ok-weak", and none in "ok-hollow".
func (t workTree) plant(check record.Check) record.Proof {
	var faults record.Faults
	for _, name := range strings.Fields(check.Run)[1:] {
		text := t.files[name]
		noticed, hasPlace := map[string]int{"ok-tested": 2, "ok-weak": 1, "ok-hollow": 0}[text]
		if !hasPlace {
			continue
		}
		if faults.Planted, faults.Noticed = faults.Planted+2, faults.Noticed+noticed; noticed < 2 {
			fault := record.Fault{Path: name, Line: 1, Before: text, After: strings.Repeat("not "+text, noticed)}
			faults.Unnoticed = append(faults.Unnoticed, fault)
		}
	}
	switch {
	case faults.Planted == 0:
		return record.Proof{Proven: true}
	case faults.Noticed == 0:
		return record.Proof{Doubt: record.NoFaultNoticed, Faults: &faults}
	default:
		return record.Proof{Proven: true, Faults: &faults}
	}
}

// oldForms fail for each edited test that said "old".
func (t workTree) oldForms(since record.Mark) (forms []record.OldForm) {
	before := t.filesAt(since)
	for _, path := range differing(before, t.files) {
		if strings.Contains(path, "_test") && before[path] == "old" {
			forms = append(forms, record.OldForm{Paths: []string{path}, Failing: []string{"TestOld"}, Tail: "want old"})
		}
	}
	return forms
}

func (t workTree) OnBase(check record.Check, base record.Mark) (record.Result, bool) {
	result, known := t.results[check.Run+base.At.String()]
	return result, known
}

func (t workTree) Replanted(task string) (record.Proof, bool) {
	proof, known := t.replanted[task+treeID(t.files)]
	return proof, known
}

// advise does what a job asks for besides its checks.
func (t workTree) advise(job outside.Job) {
	for _, check := range job.OnBase {
		t.results[check.Run+job.Scope.Base.At.String()] = failure(failingFile(check, t.filesAt(*job.Scope.Base)))
	}
	for _, task := range job.Replant {
		t.replanted[task.ID+treeID(t.files)] = t.plant(task.Check)
	}
}
