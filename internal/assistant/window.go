package assistant

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"prism/internal/assistant/provider"
	"prism/internal/assistant/session"
	"prism/internal/assistant/tools"
	"prism/internal/fault"
)

const (
	// cautiousDensity, in tokens a byte, holds until the server has counted some.
	cautiousDensity = 1.0 / 3
	fullShare       = 0.8
	// The latest freshMessages are never trimmed, and up to keptMessages are never summarised.
	freshMessages = 4
	keptMessages  = 10
	trimmedLines  = 10
	summaryTokens = 1000
)

const summaryPrompt = "Summarise this conversation for the assistant that will carry it on, in 300 words at most: " +
	"the user's rules, files changed, decisions, errors, and what is still to do."

// tokenEstimator estimates tokens, since only the server can count them.
type tokenEstimator struct {
	density float64
	// trimmed is the position in the context before which long results are cut short.
	trimmed int
}

// resultBudget keeps one result within about a quarter of a window.
func resultBudget(window int) int { return min(window*3/4, 128<<10) }

func (a *agent) outputTokens() int { return min(a.maxTokens, a.model.Window/4) }

// promptBudget is how many tokens a prompt may have.
func (a *agent) promptBudget() int {
	return min(int(fullShare*float64(a.model.Window)), a.model.Window-a.outputTokens())
}

func size(messages []provider.Message) (bytes int) {
	const framing = 16
	for _, message := range messages {
		bytes += framing + len(message.Text) + len(message.Thinking)
		for _, call := range message.Calls {
			bytes += framing + len(call.Name) + len(call.Arguments)
		}
	}
	return bytes
}

func (a *agent) promptSize(messages []provider.Message) int {
	const framing = 64
	bytes := size(messages)
	for _, tool := range a.tools {
		bytes += framing + len(tool.Description) + len(tool.Parameters)
	}
	return bytes
}

func (a *agent) density() float64 { return cmp.Or(a.tokenEstimator.density, cautiousDensity) }

// tokens estimates a prompt, with its tools.
func (a *agent) tokens(messages []provider.Message) int {
	return int(float64(a.promptSize(messages)) * a.density())
}

// calibrate learns from the server's count of the prompt that was just sent.
func (a *agent) calibrate(counted int) {
	const sparsest = 1.0 / 8
	view := a.view()
	if density := float64(counted) / float64(a.promptSize(view)); density >= sparsest {
		a.tokenEstimator.density = density
	} else if counted > 0 && a.tokens(view) > a.model.Window/4 {
		a.ui.Show(Event{Kind: Notice, Text: fmt.Sprintf("The server counted only %d of about %d tokens, "+
			"so it may have dropped some. "+
			"Upgrade it, or set context_window to its real window.", counted, a.tokens(view))})
	}
}

// overflowed learns that the context, which was thought to fit, fills the window.
func (a *agent) overflowed() {
	a.tokenEstimator.density = max(a.density(), float64(a.model.Window)/float64(a.promptSize(a.view())))
}

// view is the prompt: the system's part and the context, with old results trimmed.
func (a *agent) view() []provider.Message {
	messages := slices.Concat([]provider.Message{{Role: provider.System, Text: a.system}}, a.session.Context)
	for i := 1; i <= min(a.tokenEstimator.trimmed, len(a.session.Context)); i++ {
		message := &messages[i]
		message.Thinking = ""
		if session.IsRequest(*message) && slices.ContainsFunc(messages[i+1:], session.IsRequest) {
			message.Text = tools.Clip(message.Text, a.workspace.Budget) // or one long paste would fill the window for good
		}
		if message.Role != provider.Result {
			continue
		}
		if lines := strings.Split(message.Text, "\n"); len(lines) > 2*trimmedLines+1 {
			gap := fmt.Sprintf("[… %d lines left out: call again if you need them …]", len(lines)-2*trimmedLines)
			kept := slices.Concat(lines[:trimmedLines], []string{gap}, lines[len(lines)-trimmedLines:])
			message.Text = strings.Join(kept, "\n")
		}
		message.Text = tools.Clip(message.Text, 2000)
	}
	return messages
}

// fitPrompt returns a prompt that leaves room for the reply. It changes earlier messages only when it must,
// since a server can reuse its work on a prefix that has stayed the same.
func (a *agent) fitPrompt(ctx context.Context) ([]provider.Message, error) {
	fits := func() bool { return a.tokens(a.view()) <= a.promptBudget() }
	if !fits() {
		a.tokenEstimator.trimmed = max(a.tokenEstimator.trimmed, len(a.session.Context)-freshMessages)
	}
	if cut := a.cutPoint(); !fits() && cut > 1 {
		if err := a.compact(ctx, cut); err != nil {
			return nil, err
		}
	}
	if !fits() {
		a.tokenEstimator.trimmed = len(a.session.Context)
	}
	if view := a.view(); a.tokens(view) > a.model.Window-a.outputTokens()/2 {
		return nil, a.tooLarge(fmt.Errorf("%w: it needs about %d tokens of %d",
			provider.ErrOverflow, a.tokens(view), a.model.Window))
	}
	return a.view(), nil
}

func (a *agent) tooLarge(err error) error {
	return &fault.Failure{Err: err, Remedy: fmt.Sprintf(
		"send less (/clear starts afresh), or, if the model takes more: prism config context_window %d", 2*a.model.Window)}
}

// cutPoint is where the messages begin that stay as they are. It never parts a call from its result.
func (a *agent) cutPoint() int {
	messages := a.view()[1:]
	cut := len(messages)
	for i := len(messages) - 1; i >= max(0, len(messages)-keptMessages); i-- {
		if cut < len(messages) && float64(size(messages[i:]))*a.density() > float64(a.promptBudget())/3 {
			break
		}
		if messages[i].Role != provider.Result {
			cut = i
		}
	}
	return cut
}

func (a *agent) compact(ctx context.Context, cut int) error {
	a.ui.Show(Event{Kind: Busy, Text: "Summarising the conversation"})
	var transcript strings.Builder
	for _, message := range a.view()[1 : cut+1] {
		fmt.Fprintf(&transcript, "%s: %s\n", message.Role, message.Text)
		for _, call := range message.Calls {
			fmt.Fprintf(&transcript, "call: %s %s\n", call.Name, tools.Clip(call.Arguments, 300))
		}
	}
	maxTokens := min(summaryTokens, a.model.Window/8)
	reply, err := a.model.Chat(ctx, provider.Request{MaxTokens: maxTokens, Messages: []provider.Message{
		{Role: provider.System, Text: summaryPrompt},
		{Role: provider.User, Text: tools.Clip(transcript.String(), int(fullShare*float64(a.promptBudget())/a.density()))},
	}})
	a.meter.add(reply.Cost)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	summary, notice := strings.TrimSpace(reply.Message.Text), "The context was full, so its older part is now a summary."
	if err != nil || summary == "" {
		// Its two ends say what was asked and where things stand.
		summary = tools.Clip(transcript.String(), int(float64(a.promptBudget())/8/a.density()))
		notice = "The context was full and no summary could be made, so most of its older part is left out."
	}
	a.ui.Show(Event{Kind: Notice, Text: notice})
	a.tokenEstimator.trimmed = 0
	return a.session.Compact(session.Compaction{Before: cut, Summary: summary})
}
