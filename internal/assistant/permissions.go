package assistant

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"prism/internal/assistant/tools"
	"prism/internal/config"
	"prism/internal/prose"
	"prism/internal/worker"
)

// errDenied ends a turn in which the person said no.
var errDenied = fmt.Errorf("%w: do not try it another way, and wait for their next message", worker.ErrDenied)

// permissions decide whether an action runs. Every call passes through admit.
type permissions struct {
	// allowed holds standing permissions: the user's settings, and each "always".
	allowed []string
	// approved holds the commands of a plan that a person approved.
	approved []string
	// noWrites, if set, is why nothing may be changed, whatever is allowed.
	noWrites string
	// noAsking, if set, is why whatever is not allowed is refused unasked.
	noAsking string
}

// covers reports whether a standing permission includes a grant.
func covers(permission, grant string) bool {
	tool, scope, scoped := strings.Cut(strings.TrimSuffix(permission, ")"), "(")
	wantedTool, wanted, _ := strings.Cut(strings.TrimSuffix(grant, ")"), "(")
	if !scoped {
		return strings.EqualFold(tool, wantedTool) || strings.EqualFold(tool, "Bash") && wantedTool == "Shell"
	}
	if wantedTool == "WebFetch" {
		scope = strings.ToLower(scope)
	}
	start, open := strings.CutSuffix(scope, " *")
	return strings.EqualFold(tool, wantedTool) &&
		(scope == wanted || open && tool != "Shell" && strings.HasPrefix(wanted+" ", start+" "))
}

func (p *permissions) allows(action tools.Action) bool {
	if action.Command != "" && slices.Contains(p.approved, action.Command) {
		return true
	}
	return len(action.Grants) > 0 && !slices.ContainsFunc(action.Grants, func(grant string) bool {
		return !slices.ContainsFunc(p.allowed, func(permission string) bool { return covers(permission, grant) })
	})
}

// admit returns nil if the action may run, and reports whether a person looked at it.
func (p *permissions) admit(ctx context.Context, ui UI, tool string, action tools.Action) (asked bool, err error) {
	switch {
	case action.Writes && p.noWrites != "":
		return false, errors.New("refused: " + p.noWrites)
	case !action.Asks || p.allows(action):
		return false, nil
	case p.noAsking != "":
		return false, errors.New("refused: " + p.noAsking)
	}
	answer, err := ui.Ask(ctx, permissionQuestion(tool, action))
	switch {
	case errors.Is(err, errNobody):
		return false, needsPermission(action)
	case err != nil:
		return true, err
	case answer == "a":
		p.allowed = append(p.allowed, action.Grants...)
	case answer != "y":
		return true, errDenied
	}
	return true, nil
}

func permissionQuestion(tool string, action tools.Action) Question {
	question := Question{Detail: action.Detail, Text: tool + " " + action.Subject + "?", Choices: []Choice{{"y", "yes"}}}
	if action.Command != "" {
		question.Text = "Run this command?"
	}
	if action.Warning != "" {
		question.Warning = "Careful: " + action.Warning + "."
	}
	if len(action.Grants) > 0 {
		scope := action.Grants[0]
		if action.Command != "" {
			scope = "this command"
		} else if scope == tools.EditGrant {
			scope = "edits in the project"
		}
		question.Choices = append(question.Choices, Choice{"a", "always, until exit: " + scope})
	}
	question.Choices = append(question.Choices, Choice{"n", "no"})
	return question
}

func needsPermission(action tools.Action) error {
	const refused = "refused: it needs permission, and there is nobody to ask"
	if len(action.Grants) == 0 || config.ValidGrant(action.Grants[0]) != nil {
		return errors.New(strings.TrimSuffix(refused+"; "+action.Warning, "; "))
	}
	return fmt.Errorf("%s; the user can give it with --allow %s", refused, prose.ShellWord(action.Grants[0]))
}
