//go:build hosts

package hosts

import (
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/calleetest"
	"prism/internal/test/hosttest"
	"prism/internal/test/modeltest"
	"prism/internal/test/testkit"
)

// The host and the skill are real. Callee is the double, and a script plays its Roles.
func TestAStoryThroughTheCalleeSkill(t *testing.T) {
	t.Parallel()
	project, replies := testkit.New(t), t.TempDir()
	for step, reply := range map[string]string{
		"specify": testkit.Spec + testkit.Design + testkit.Tasks(1), "implement": testkit.Did,
		"review": testkit.Accept, "verify": testkit.Pass,
	} {
		project.Write(filepath.Join(replies, step), reply)
	}
	a := newAgent(t, hosttest.Claude, project, "prism-callee")
	role := `test "$ROLE" != prism/steps/implement || echo hello > ` + part + `; cat ` + replies + `/"${ROLE##*/}"`
	a.Env = calleetest.Double(&testkit.Project{T: t, Env: a.Env}, "0.19.0", role).Env
	screen := a.open("--allowedTools=Bash")

	asTaught := func(pattern string) modeltest.Step {
		return func(w http.ResponseWriter, request modeltest.Request) {
			command := regexp.MustCompile(pattern).FindString(request.Text())
			assert.NotEmpty(t, command, "the model was not shown %s", pattern)
			a.Shell(strings.Replace(command, "REQUEST", "Greet people", 1))(w, request)
		}
	}
	gate := a.say(screen, a.invoke("prism-callee", "Greet people"), asTaught("prism run [^`]*'REQUEST'"))[1]
	assert.Regexp(t,
		`(?s)### Acceptance criteria.*### Design summary.*### Task summary.*### Approval request.*reply "approve"`,
		gate.ToolResult())

	done := a.say(screen, "approve", asTaught(`prism run app-\w+ --worker callee`))[1]
	require.Contains(t, done.ToolResult(), "verified and closed")
	assert.NotContains(t, done.Text(), "ROUTE=")
	assert.Equal(t, part, project.Git("show", "--name-only", "--format="))
}
