package engine

import (
	"context"
	"fmt"
	"os"

	"prism/internal/fault"
	"prism/internal/host"
	"prism/internal/local"
	"prism/internal/memory"
	"prism/lifecycle/outside"
)

// Memory is the project's memory. The caller closes it.
func (e *Engine) Memory() *memory.Memory { return memory.For(e.Project, e.Config) }

// fromMemory remembers what was derived from the memory, for as long as nobody writes to it.
// Where there is no store, nothing is derived.
func fromMemory[T any](e *Engine, m *memory.Memory, name string, derive func() (T, error)) (none T, err error) {
	if token := m.Stamp(); token != "" {
		return remember(e, name, token, derive)
	}
	return none, nil
}

// Recall never fails a step: a brief is whole without it.
func (f *facts) Recall(topic outside.Topic) []string {
	m := f.Memory()
	defer m.Close()
	notes, err := fromMemory(f.Engine, m, "recall-"+local.Key(append([]string{topic.Text}, topic.Files...)...),
		func() ([]string, error) {
			return m.Briefing(f.ctx, memory.Topic{Text: topic.Text, Files: topic.Files})
		})
	if err != nil {
		return []string{"The memory cannot be read. Go on without it, and tell the person to run `prism doctor`."}
	}
	return notes
}

// heed hands a saved decision's lessons to the memory. The history holds them too, so a failure loses nothing.
func (e *Engine) heed(lessons []outside.Lesson) {
	if len(lessons) > 0 {
		m := e.Memory()
		defer m.Close()
		_ = m.ObserveLessons(lessons)
	}
}

// MemoryStatus is the memory's part of `prism status`.
type MemoryStatus struct {
	memory.Summary
	Capture bool `json:"capture"`
	// Error and Remedy are set if the memory cannot be read.
	Error  string `json:"error,omitempty"`
	Remedy string `json:"remedy,omitempty"`
}

// MemoryStatus is nil while there is nothing to say.
func (e *Engine) MemoryStatus(ctx context.Context) *MemoryStatus {
	m := e.Memory()
	defer m.Close()
	summary, err := fromMemory(e, m, "memory", func() (memory.Summary, error) { return m.Summary(ctx) })
	status := &MemoryStatus{Summary: summary, Capture: m.Project.Capturing()}
	status.Pending += m.Project.Uncollected()
	if err != nil {
		status.Error, status.Remedy = err.Error(), fault.Explain(err).Remedy
	} else if !status.Capture && status.Active+status.Proposed+status.Archived+status.Pending == 0 {
		return nil
	}
	return status
}

func (e *Engine) diagnoseMemory(ctx context.Context) Diagnosis {
	m := e.Memory()
	defer m.Close()
	detail := "capture is off; `prism enable` turns it on"
	if m.Project.Capturing() {
		detail = "capture is on"
	}
	err := m.Verify(ctx)
	if failures := m.Project.Backoff().Failures; failures > 0 && err == nil {
		return Diagnosis{"memory", Advised, fmt.Sprintf("extractions that failed in a row: %d", failures), "prism extract"}
	}
	return diagnosis("memory", detail, err)
}

// MemoryHook is the memory's part of a hook. At a session's start it brings the context files up to date, and returns
// the standing rules if the host will not have read them there. Otherwise it captures the event, where a person has
// turned that on.
func MemoryHook(ctx context.Context, event host.Event) (string, error) {
	project := memory.Identify(event.Dir)
	starting := event.Kind == host.SessionStart
	if os.Getenv(host.WorkerVariable) != "" || project.Root == "" ||
		starting && !project.Enrolled() || !starting && !project.Capturing() {
		return "", nil
	}
	e, err := Open(event.Dir)
	if err != nil {
		return "", err
	}
	m := e.Memory()
	defer m.Close()
	if !starting {
		return "", m.Capture(event)
	}
	push, err := fromMemory(e, m, "push", func() (memory.Push, error) { return m.Push(ctx) })
	if err != nil {
		return "", err
	}
	synced, err := m.Deliver(ctx, push)
	if synced.WasCurrent(event.Host.Rules.Path) {
		return "", err
	}
	return push.Text, err
}
