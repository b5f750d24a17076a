package proof

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"prism/internal/lists"
	"prism/internal/proof/faults"
	"prism/internal/proof/testlog"
	"prism/internal/prose"
	"prism/lifecycle/record"
)

const (
	// mostForALine bounds the faults that are tried in a line once nothing hangs on them.
	mostForALine = 4
	// A fault can make a loop endless. Its check is stopped after so many times the usual run, and then some.
	slowFactor, slowMargin = 3, 3 * time.Second
)

// Settings files and build scripts are written in the same languages as code, and no test should have to cover them.
var configures = prose.Pattern(`(?:^|/)(?:[^/]*\.config\.\w+|\.[^/]*|setup\.py|noxfile\.py|conf\.py|build\.rs)$`)

// sources are the changed files in which faults can be planted.
func (j *Judge) sources(ctx context.Context) (sources []faults.File, err error) {
	for _, file := range j.Files {
		changed := addedLineNumbers(file.Patch)
		if len(changed) == 0 || !j.isCode(file.Path) || !faults.Covers(file.Path) || configures().MatchString(file.Path) {
			continue
		}
		_, text, err := j.Bench.Texts(ctx, file.Path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, faults.File{Path: file.Path, Text: text, Changed: changed})
	}
	return sources, nil
}

// plot is the planting of one change's faults.
type plot struct {
	*Judge
	texts   map[string]string
	waiting []faults.Fault
	// witnesses, if there are any, are the tests of which one must notice a fault.
	witnesses changedTests
	// usual is how long a run of the check takes.
	usual time.Duration
	// settled is set once no further fault can change whether the Task is proven.
	settled bool
	// linted is set if a fault failed the check, but none of its tests.
	linted bool
	tried  map[place]int
	found  record.Faults
}

type place struct {
	path string
	line int
}

func newPlot(j *Judge, sources []faults.File) *plot {
	p := &plot{Judge: j, texts: map[string]string{}, waiting: faults.Choose(sources), tried: map[place]int{}}
	for _, file := range sources {
		p.texts[file.Path] = file.Text
	}
	return p
}

func (p *plot) paths() []string { return slices.Collect(maps.Keys(p.texts)) }

// plant tries one fault after another, until there is no more to learn or no more time.
func (p *plot) plant(ctx context.Context) (*record.Faults, error) {
	if len(p.waiting) == 0 {
		return nil, nil // the change has no place for one
	}
	p.found.Unnoticed = []record.Fault{}
	end := time.Now().Add(p.Time)
	for fault, more := p.next(); more; fault, more = p.next() {
		left := time.Until(end)
		if left <= 0 {
			p.found.OutOfTime = true
			break
		}
		run, err := p.run(ctx, Trial{
			Stage: "planting faults", Write: map[string]string{fault.Path: fault.Plant(p.texts[fault.Path])},
			WithoutEnvFiles: !p.EnvFiles, Limit: min(left, slowFactor*p.usual+slowMargin),
		})
		if err != nil {
			return nil, err
		}
		p.count(fault, run)
	}
	return &p.found, nil
}

// next takes the fault to try now.
func (p *plot) next() (fault faults.Fault, more bool) {
	if p.settled {
		p.waiting = slices.DeleteFunc(p.waiting, func(f faults.Fault) bool {
			return !p.hasRoomFor(f) || p.tried[place{f.Path, f.Line}] >= mostForALine
		})
	}
	if len(p.waiting) == 0 {
		return fault, false
	}
	i := 0
	if !p.settled && p.found.Planted > 0 { // a slow check has few runs in which to notice anything
		i = max(0, slices.IndexFunc(p.waiting, faults.Fault.Blunt))
	}
	fault = p.waiting[i]
	p.waiting = slices.Delete(p.waiting, i, i+1)
	return fault, true
}

// hasRoomFor reports whether a fault would be shown if it went unnoticed.
func (p *plot) hasRoomFor(fault faults.Fault) bool {
	sameLine := func(shown record.Fault) bool { return shown.Path == fault.Path && shown.Line == fault.Line }
	return len(p.found.Unnoticed) < record.MostUnnoticed && !slices.ContainsFunc(p.found.Unnoticed, sameLine)
}

func (p *plot) count(fault faults.Fault, run Run) {
	p.tried[place{fault.Path, fault.Line}]++
	if !run.Failed() {
		if p.found.Planted++; p.hasRoomFor(fault) {
			p.found.Unnoticed = append(p.found.Unnoticed, shown(fault))
		}
		return
	}
	switch cause := run.Output.Cause(p.paths()...); {
	case !run.Exited:
		p.found.OutOfTime = true
	case cause == testlog.Crash:
		p.found.Crashed++
	// Beside a known test runner, what else fails is a linter or a compiler.
	case cause == testlog.Assertion, cause == testlog.Unknown && !p.unbroken.Output.RanTests():
		p.found.Planted++
		p.found.Noticed++
		p.settled = p.settled || p.witnessed(run.Output.Failing())
	case cause == testlog.Unknown:
		p.linted = true
	}
}

// witnessed reports whether the assertion that failed can be taken for a witness's. One that has no assertion in
// sight may merely have crashed beside an older test, so it counts only if no other failed.
func (p *plot) witnessed(failing []string) bool {
	theirs := lists.Filter(failing, func(test string) bool {
		return slices.ContainsFunc(p.witnesses.touched, func(name string) bool { return prose.Mentions(test, name) })
	})
	return !p.witnesses.named() || len(theirs) == len(failing) || len(theirs) > 0 && p.witnesses.assert
}

// doubt is what remains once the faults are tried. cause is how the check failed without the change.
func (p *plot) doubt(cause testlog.Cause, tests changedTests) record.Doubt {
	switch found := p.found; {
	case p.settled:
		return ""
	case found.Noticed > 0:
		return record.OnlyOlderNotice
	case found.Planted > 0:
		return record.NoFaultNoticed
	case found.OutOfTime:
		return record.OutOfTime
	// From here on, the change has no place for a fault that would tell.
	case cause == testlog.Assertion || cause == testlog.Unknown:
		return ""
	case (found.Crashed > 0 || p.linted) && cause == testlog.Load:
		return record.NoFaultNoticed
	case !tests.assert:
		return record.AssertsNothing
	default:
		return ""
	}
}

// Replant tries again the faults that a Task's check did not notice, in the code as it has since become.
func (j *Judge) Replant(ctx context.Context, earlier record.Proof) (record.Proof, error) {
	p := newPlot(j, nil)
	for _, old := range earlier.Faults.Unnoticed {
		_, text, err := j.Bench.Texts(ctx, old.Path)
		if err != nil {
			return earlier, err
		}
		if fault := findAgain(old, text); fault != nil {
			p.texts[old.Path], p.waiting = text, append(p.waiting, *fault)
		}
	}
	p.found = *earlier.Faults
	p.found.Planted, p.found.Unnoticed = p.found.Planted-len(p.found.Unnoticed), []record.Fault{}
	if len(p.waiting) > 0 {
		doubt, _, err := j.whyNoGround(ctx, true, Run{}, changedTests{})
		if err != nil || doubt != "" {
			return earlier, err
		}
		p.usual = j.unbroken.Took
		if _, err := p.plant(ctx); err != nil {
			return earlier, err
		}
	}
	proof := earlier
	proof.Faults = &p.found
	if p.settled && (earlier.Doubt == record.NoFaultNoticed || earlier.Doubt == record.OnlyOlderNotice) {
		proof.Proven, proof.Doubt = true, ""
	}
	return proof, nil
}

// findAgain is the same fault in the nearest line that still reads as it did, or nil.
func findAgain(old record.Fault, text string) *faults.Fault {
	file := faults.File{Path: old.Path, Text: text}
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == old.Before {
			file.Changed = append(file.Changed, i+1)
		}
	}
	same := lists.Filter(faults.Choose([]faults.File{file}), func(f faults.Fault) bool { return f.After == old.After })
	if len(same) == 0 {
		return nil
	}
	distance := func(f faults.Fault) int { return max(f.Line-old.Line, old.Line-f.Line) }
	return new(slices.MinFunc(same, func(a, b faults.Fault) int { return distance(a) - distance(b) }))
}

func shown(fault faults.Fault) record.Fault {
	return record.Fault{Path: fault.Path, Line: fault.Line, Before: fault.Before, After: fault.After}
}
