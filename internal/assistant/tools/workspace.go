package tools

import (
	"sync"

	"prism/internal/assistant/web"
	"prism/internal/secret"
)

// Workspace is where one conversation's tools work.
type Workspace struct {
	// Root is the top of the project, and Dir the working directory. Neither holds a link.
	Root, Dir string
	// Private is the folder of the user's settings and sessions, which is never part of a project.
	Private string
	// Checks are the project's test commands.
	Checks []string
	// Budget is the most bytes that a result may hold.
	Budget int
	Web    web.Client
	// Env is added to the environment of the model's commands, and Withheld is kept from them.
	Env      []string
	Withheld secret.Known

	mu   sync.Mutex
	seen map[string]seenFile
}

// Fresh is the same workspace for a conversation that has seen no file yet.
func (w *Workspace) Fresh() *Workspace {
	return &Workspace{
		Root: w.Root, Dir: w.Dir, Private: w.Private, Checks: w.Checks, Budget: w.Budget,
		Web: w.Web, Env: w.Env, Withheld: w.Withheld,
	}
}

// Tools lists the tools that need only a workspace, the most needed first.
func (w *Workspace) Tools() []Tool {
	return []Tool{w.bash(), w.read(), w.edit(), w.write(), w.glob(), w.grep(), w.webFetch(), w.webSearch(), w.verify()}
}
