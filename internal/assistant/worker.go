package assistant

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"prism/internal/assistant/library"
	"prism/internal/assistant/provider"
	"prism/internal/assistant/session"
	"prism/internal/assistant/tools"
	"prism/internal/config"
	"prism/internal/prose"
	"prism/internal/typed"
	"prism/internal/worker"
)

const (
	workerRole = "You do one step of a software change. Find things out with your tools; never guess at code. " +
		"Read a file before you edit it. When the step is done, reply with the JSON that is asked for, and nothing else."
	judgeRole   = "Reply with the JSON that is asked for, and nothing else."
	notThisStep = "this step only reads: use Read, Grep and Glob"
)

// Workers are the assistant's kinds of worker, one for each provider. Their argument is the model.
func Workers(settings config.Config) (kinds []worker.Kind) {
	for _, kind := range provider.Kinds {
		models := map[string]provider.Model{} // every role opens its worker, and the server need be asked only once
		priced := kind == provider.OpenRouter
		kinds = append(kinds, worker.Kind{Name: kind, Priced: priced, Open: func(name string) (_ worker.Worker, err error) {
			if models[name].Server == nil {
				models[name], err = chooseModel(context.Background(), settings, kind+":"+name, kind)
			}
			return modelWorker{
				model: models[name], settings: settings, maxTokens: DefaultMaxTokens, allowed: settings.List(config.Allow),
			}, err
		}})
	}
	return kinds
}

// modelWorker does a request in a fresh conversation.
type modelWorker struct {
	model     provider.Model
	settings  config.Config
	maxTokens int
	allowed   []string
	// ui is nil when nobody watches.
	ui UI
}

// permissions let a writing step edit the project and run the approved checks. Anything more is the user's to allow.
func (w modelWorker) permissions(request worker.Request) *permissions {
	granted := &permissions{allowed: slices.Clone(w.allowed), noWrites: notThisStep}
	if w.ui == nil {
		granted.noAsking = "nobody is here to permit it. You may read the project"
	}
	if request.Access != worker.Write {
		return granted
	}
	granted.noWrites, granted.approved, granted.allowed = "", request.Checks, append(granted.allowed, tools.EditGrant)
	for _, command := range w.settings.List(config.WorkerCommands) {
		granted.allowed = append(granted.allowed, tools.CommandGrant(command+" *"))
	}
	if w.ui == nil {
		granted.noAsking += ", edit it, and run exactly these commands: " + strings.Join(request.Checks, " ; ")
	}
	return granted
}

func logTo(log io.Writer) UI {
	return Unattended(func(event Event) {
		if log != nil && event.Kind == Ended {
			fmt.Fprintf(log, "\n%s %s\n%s\n", event.Tool, event.Subject, tools.Clip(event.Text, 2000))
		} else if log != nil {
			fmt.Fprint(log, event.Text)
		}
	})
}

func (w modelWorker) Do(ctx context.Context, request worker.Request) (worker.Reply, error) {
	workspace, err := newWorkspace(request.Dir, w.settings)
	if err != nil {
		return worker.Reply{}, err
	}
	workspace.Checks, workspace.Env, workspace.Budget = request.Checks, request.Env, resultBudget(w.model.Window)
	a := &agent{
		model: w.model, maxTokens: w.maxTokens, system: judgeRole, workspace: workspace, permissions: w.permissions(request),
		session: &session.Session{}, ui: cmp.Or(w.ui, logTo(request.Log)), rounds: mostRounds,
		meter: &meter{limit: request.MaxUSD}, leads: true,
	}
	artifact, err := w.work(ctx, a, request)
	return worker.Reply{Artifact: artifact, Cost: a.meter.total()}, err
}

func (w modelWorker) work(ctx context.Context, a *agent, request worker.Request) ([]byte, error) {
	last := a.workspace.Withheld.Hide(request.Prompt()) // a brief quotes what failing checks printed
	if request.Access != worker.NoTools {
		if err := w.model.RequireTools(); err != nil {
			return nil, err
		}
		found := surveyProject(ctx, a.workspace, Options{})
		lenses, _ := library.Library{Project: a.workspace.Root}.Lenses(a.workspace.Budget / 2)
		a.system = prose.Join("\n\n", workerRole+"\n"+surroundings(a.workspace.Dir),
			lensText(lenses), found.scan, found.repoMap)
		a.tools = offered(a.usableTools(), w.settings, w.model.Name)
		text, err := a.run(ctx, last)
		if artifact := worker.Extract([]byte(text), request.Schema); err != nil || isArtifact(artifact, request.Schema) {
			return artifact, err
		}
		last = "Now reply with the JSON alone."
	}
	// A server can hold a reply to the schema, but then the model cannot call tools. So that comes last.
	message := provider.Message{Role: provider.User, Text: last, Hidden: request.Access != worker.NoTools}
	if err := a.session.Append(message); err != nil {
		return nil, err
	}
	reply, err := a.call(ctx, nil, request.Schema)
	if err == nil && reply.Cut {
		err = a.cutShort()
	}
	return []byte(reply.Message.Text), err
}

// isArtifact tells an attempt at the schema from prose. Whether it is a good one is for the caller to say.
func isArtifact(text, schema []byte) bool {
	known := gjson.GetBytes(schema, "properties").Map()
	for _, name := range typed.FieldNames(text) {
		if known[name].Exists() {
			return true
		}
	}
	return len(known) == 0
}
