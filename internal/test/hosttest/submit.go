package hosttest

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/stretchr/testify/assert"

	"prism/internal/test/modeltest"
)

var ticket = regexp.MustCompile(`prism lifecycle submit ([\w.-]+@[^\s` + "`" + `]+)`)

// Submit is the step that sends an artifact with the latest ticket that the model has seen.
func (s *Session) Submit(artifact string) modeltest.Step {
	return func(w http.ResponseWriter, request modeltest.Request) {
		tickets := ticket.FindAllStringSubmatch(request.Text(), -1)
		if !assert.NotEmpty(s.t, tickets, "no ticket after: %s", request.ToolResult()) {
			modeltest.Say("There is no ticket.")(w, request)
			return
		}
		ticket := tickets[len(tickets)-1][1]
		s.Shell(fmt.Sprintf("prism lifecycle submit %s <<'EOF'\n%s\nEOF", ticket, strings.TrimSpace(artifact)))(w, request)
	}
}
