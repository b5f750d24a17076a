package assistant

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	mt "prism/internal/test/modeltest"
	"prism/internal/test/testkit"
)

// person answers from a list, and says no when it has run out.
type person struct {
	mu        sync.Mutex
	answers   []string
	questions []Question
	shown     strings.Builder
}

func (p *person) Show(event Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown.WriteString(event.Text); event.Kind != Said {
		p.shown.WriteString("\n")
	}
}

func (p *person) Ask(_ context.Context, question Question) (answer string, _ error) {
	if p.questions = append(p.questions, question); len(p.answers) > 0 {
		answer, p.answers = p.answers[0], p.answers[1:]
	}
	return answer, nil
}

// rig is a chat in a project, with a scripted model and a scripted person.
type rig struct {
	*testkit.Project
	*person
	server *mt.Server
	chat   *Chat
}

func newRig(t *testing.T, files ...string) *rig {
	r := &rig{Project: mt.Project(t, files...), server: mt.New(t)}
	t.Setenv("OLLAMA_HOST", r.server.URL)
	return r
}

func (r *rig) configure(settings string) *rig {
	r.Write(r.Home+"/.prism/config.yaml", settings)
	return r
}

// open starts the chat, after closing the one before.
func (r *rig) open(options Options) *rig {
	if r.chat != nil {
		require.NoError(r.T, r.chat.Close())
	}
	options.Dir = r.Path(options.Dir)
	chat, err := Open(r.T.Context(), options)
	require.NoError(r.T, err)
	r.T.Cleanup(func() { _ = chat.Close() })
	r.chat, r.person = chat, &person{}
	chat.Greet(r.T.Context(), r.person)
	return r
}

// say types a line, has the model answer with the steps, and returns what was shown.
func (r *rig) say(line string, steps ...mt.Step) string {
	if r.chat == nil {
		r.open(Options{})
	}
	r.server.Script(steps...)
	r.shown.Reset()
	r.chat.Handle(r.T.Context(), line)
	return strings.TrimPrefix(r.shown.String(), line+"\n")
}

func (r *rig) willAnswer(answers ...string) *rig {
	if r.chat == nil {
		r.open(Options{})
	}
	r.answers, r.questions = answers, nil
	return r
}

// system is the system prompt of a further turn.
func (r *rig) system() string {
	r.say("hello", done)
	return r.server.Last().Last("system")
}

var done = mt.Say("Done.")

func write(file string) string { return mt.Tool("Write", "file_path", file, "content", "x\n") }
