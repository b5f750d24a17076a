package testkit

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"

	"prism/lifecycle/lifecycletest"
	"prism/lifecycle/view"
)

// Artifacts for a small change, which serve a Story and an Epic alike.
const (
	Spec   = lifecycletest.Spec
	Design = lifecycletest.Design
	Did    = lifecycletest.Did
	Accept = lifecycletest.Accept
	Pass   = lifecycletest.Pass
)

// Tasks is a breakdown of n chained Tasks. The check of each passes once its Part says hello.
func Tasks(n int) string {
	var out strings.Builder
	out.WriteString("tasks:\n")
	for i := 1; i <= n; i++ {
		key := fmt.Sprintf("TASK-%03d", i)
		fmt.Fprintf(&out, "  - key: %s\n    title: Write part %d\n    covers: [REQ-HI-001]\n"+
			"    done_when: It says hello.\n    check: grep -q hello %s\n", key, i, Part(key))
		if i > 1 {
			fmt.Fprintf(&out, "    after: [TASK-%03d]\n", i-1)
		}
	}
	return out.String()
}

// Task is a breakdown of one Task with this check, and any further fields.
func Task(check string, fields ...string) string {
	return fmt.Sprintf("tasks: [{key: TASK-001, title: Do it, covers: [REQ-HI-001], "+
		"done_when: It works., check: %q, %s}]\n",
		check, strings.Join(fields, ", "))
}

// Part is the file that a Task of Tasks is to write.
func Part(task string) string { return strings.ToLower(task) + ".txt" }

// Gate starts a Story, and plans it in one submit with this breakdown.
func (p *Project) Gate(tasks string, flags ...string) view.Step {
	p.T.Helper()
	first := p.Step(append([]string{"lifecycle", "start", "Greet people"}, flags...)...)
	return p.Submit(first, Spec+Design+tasks)
}

// Approved is Gate, and a person's approval.
func (p *Project) Approved(tasks string, flags ...string) view.Step {
	p.T.Helper()
	return p.Approve(p.Gate(tasks, flags...))
}

// Implement does a Task of Tasks.
func (p *Project) Implement(step view.Step) view.Step {
	p.T.Helper()
	require.EqualValues(p.T, "implement", step.Step, step.Brief)
	p.Write(Part(step.Task), "hello from "+step.ID+"\n")
	return p.Submit(step, Did)
}

// Work implements and accepts Tasks for as long as there are any, and returns the step after them.
func (p *Project) Work(step view.Step) view.Step {
	p.T.Helper()
	for {
		switch {
		case step.State == view.Working && step.Step == "implement":
			step = p.Implement(step)
		case step.State == view.Working && step.Step == "review":
			step = p.Submit(step, Accept)
		default:
			return step
		}
	}
}

// Finish is Work, and a passing verdict.
func (p *Project) Finish(step view.Step) view.Step {
	p.T.Helper()
	step = p.Work(step)
	require.EqualValues(p.T, "verify", step.Step, step.Brief)
	return p.Submit(step, Pass)
}
