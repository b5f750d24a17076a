package lifecycletest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"prism/approval"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle"
	"prism/lifecycle/brief"
	"prism/lifecycle/change"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
	"prism/lifecycle/report"
	"prism/lifecycle/view"
)

// commands are what a transcript can say. Words, such as a request or an artifact, stand on the lines below.
var commands = map[string]func(*session) string{
	// Events.
	"start": func(s *session) string { // WORKFLOW
		return s.print(s.Start(cmp.Or(s.option("id"), "app-1"), s.args[0], cmp.Or(s.input, "Greet people")))
	},
	"next": func(s *session) string {
		return s.send(lifecycle.Look{Worker: s.has("worker"), Criteria: s.has("criteria")})
	},
	"submit":  (*session).submit,
	"approve": (*session).approve,
	"refine":  func(s *session) string { return s.send(lifecycle.Refine{Feedback: s.input}) },
	"retry":   func(s *session) string { return s.send(lifecycle.Retry{NoCommit: s.option("commit") == "no"}) },
	"include": func(s *session) string { // PATH... [by=agent]
		return s.send(lifecycle.ChoosePaths{Paths: s.args, Include: true, ByPerson: !s.has("by")})
	},
	"exclude": func(s *session) string {
		return s.send(lifecycle.ChoosePaths{Paths: s.args, ByPerson: !s.has("by")})
	},
	"prism-commit": func(s *session) string {
		return s.send(lifecycle.CommitVerified{Message: s.input, At: s.Now(), ByPerson: !s.has("by")})
	},
	"cancel": func(s *session) string { return s.send(lifecycle.Cancel{Reason: s.input}) },
	"reopen": func(s *session) string { return s.send(lifecycle.Reopen{Feedback: s.input}) },
	"epics":  (*session).epics,
	"worker": (*session).worker,

	// Queries.
	"status": func(s *session) string {
		return strings.Join(lists.Map(s.Catalog.Overview(s.Snapshot(), s), stepLine), "\n")
	},
	"choose": func(s *session) string { // [STATE]
		state := view.State(strings.Join(s.args, ""))
		id, refusal := view.Choose(s.Catalog.Overview(s.Snapshot(), s), "prism COMMAND", state)
		if refusal != nil {
			return refusalText(refusal)
		}
		return id
	},
	"board":    func(s *session) string { return asJSON(s.Catalog.Board(s.Snapshot(), s)) },
	"page":     query(func(q lifecycle.Query) string { return asJSON(q.View()) }),
	"plan":     query(lifecycle.Query.Document),
	"report":   query(func(q lifecycle.Query) string { return report.Of(q.View()) }),
	"history":  query(history),
	"diff":     query(changed),
	"terminal": func(s *session) string { return brief.GateAtPrompt(s.step()) },
	"chat":     func(s *session) string { return brief.GateInChat(s.step()) },
	"check":    (*session).check,
	"store":    (*session).store,
	"lessons": func(s *session) string {
		return strings.Join(lists.Map(s.Lessons, func(lesson outside.Lesson) string {
			return fmt.Sprintf("%s %s %q %v", lesson.Item, lesson.Event, lesson.Text, lesson.Topic.Files)
		}), "\n")
	},

	// The world around.
	"bd": func(s *session) string { return s.bd() },
	"write": func(s *session) string { // PATH=TEXT...
		for path := range s.options {
			s.Files[path] = s.option(path)
		}
		return ""
	},
	"commit": func(s *session) string { return "commit " + s.Commit(s.Modified()) },
	"set":    (*session).set,
	"delete-local-state": func(s *session) string {
		s.DeleteLocalState()
		return ""
	},
}

// submit sends the artifacts that it names, joined, and then its own lines.
func (s *session) submit() string {
	named := map[string]string{
		"spec": Spec, "design": Design, "did": Did, "accept": Accept, "reject": Reject, "pass": Pass,
	}
	artifact := strings.Join(lists.Map(s.args, func(name string) string { return named[name] }), "")
	switch {
	case s.has("tasks"):
		artifact += Tasks(s.options["tasks"]...)
	case s.has("stories"):
		artifact += Stories(s.options["stories"]...)
	case s.has("gap"):
		artifact += Gap(s.option("gap"))
	}
	return s.print(s.Submit(cmp.Or(s.option("ticket"), s.step().Ticket), prose.Join("\n", artifact, s.input)))
}

func (s *session) approve() string {
	grant := approval.Grant{Channel: approval.Terminal}
	if s.has("signed") {
		grant.Channel = approval.Signed
	}
	return s.send(lifecycle.Approve{Digest: cmp.Or(s.option("digest"), s.step().Digest), Grant: grant})
}

// bd takes its arguments from the lines below, split at semicolons.
func (s *session) bd() string {
	for line := range strings.Lines(s.input) {
		if err := s.Store.Run(lists.Map(strings.Split(line, ";"), strings.TrimSpace)...); err != nil {
			return err.Error()
		}
	}
	return ""
}

func (s *session) set() string {
	for name, values := range s.options {
		value := s.option(name)
		map[string]func(){
			"checks":    func() { s.Config.Checks = lists.Map(values, func(file string) string { return "test " + file }) },
			"proof":     func() { s.Config.Proof = value },
			"commit":    func() { s.Config.Commit = value },
			"setup":     func() { s.Config.Setup = values },
			"hook":      func() { s.Hook = value },
			"approval":  func() { s.Config.Signed = value == "signed" },
			"learned":   func() { s.Learned = values },
			"speed":     func() { s.SlowChecks = value == "slow" },
			"writes":    func() { s.WritesLeft, _ = strconv.Atoi(value) },
			"root":      func() { s.Top = value },
			"branch":    func() { s.Branch = value },
			"absent":    func() { s.Absent = values },
			"operation": func() { s.Operation = value },
		}[name]()
	}
	return ""
}

// epics is `prism lifecycle epics`.
func (s *session) epics() string {
	if s.batch == nil {
		s.batch = new(s.Catalog.NewBatch(s.Snapshot()))
	}
	for id := s.batch.Current(); id != ""; id = s.batch.Current() {
		q, _ := s.Catalog.Query(s.Snapshot(), id, s)
		if refusal := q.InBatch(); refusal != nil {
			s.batch.Fail(refusal)
			continue
		}
		next, _ := s.Send(id, lifecycle.Look{})
		if q, _ = s.Catalog.Query(s.Snapshot(), id, s); s.batch.Visit(q.Overview()[0], next) {
			return s.print(next, nil)
		}
	}
	defer func() { s.batch = nil }()
	return s.batch.Table()
}

// worker is a worker of `prism run` that uses bd as its lines say, or else approves.
func (s *session) worker() string {
	q, _ := s.Catalog.Query(s.Snapshot(), s.id(), s)
	baseline := q.Baseline()
	if s.bd(); s.input == "" {
		s.approve()
	}
	q, _ = s.Catalog.Query(s.Snapshot(), s.id(), s)
	return prose.Join("\n", strings.Join(q.Breaches(baseline), "\n"), s.send(baseline))
}

// check is `prism check`.
func (s *session) check() string {
	return query(func(q lifecycle.Query) string {
		job, refusal := q.Recheck()
		if refusal != nil {
			return refusalText(refusal)
		}
		s.Tick()
		job.Fresh = s.Now()
		s.Run(job)
		return strings.Join(lists.Map(job.Checks, func(check record.Check) string {
			result, _ := s.WorkTree(job.Scope).Result(check)
			return brief.Result(record.CheckRun{Check: check, Result: result})
		}), "\n")
	})(s)
}

// store shows what plain bd would.
func (s *session) store() string {
	return strings.Join(lists.Map(s.Store.All(), func(issue record.Issue) string {
		return fmt.Sprintf("%s %s %s %q %v after %v",
			issue.ID, issue.Type, issue.Status, issue.Title, issue.Labels, issue.WaitsFor)
	}), "\n")
}

func query(answer func(lifecycle.Query) string) func(*session) string {
	return func(s *session) string {
		q, refusal := s.Catalog.Query(s.Snapshot(), s.id(), s)
		if refusal != nil {
			return refusalText(refusal)
		}
		return answer(q)
	}
}

func history(q lifecycle.Query) string {
	return strings.Join(lists.Map(view.HistoryOf(q.Item), func(line view.HistoryLine) string {
		return prose.Join(" ", line.At.Format(time.TimeOnly), line.By, string(line.Event)+":", line.Task,
			string(line.From), "→", string(line.To), prose.OneLine(line.Why))
	}), "\n")
}

func changed(q lifecycle.Query) string {
	diff, refusal := q.StepDiff()
	if refusal != nil {
		return refusalText(refusal)
	}
	return strings.Join(lists.Map(diff.Files, func(file change.FileDiff) string { return file.Patch }), "")
}

func asJSON[T any](value T) string {
	data, _ := json.MarshalIndent(value, "", " ") // views are made to be sent as JSON
	return string(data)
}
