//go:build hosts

package runner_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"prism/internal/test/hosttest"
	"prism/internal/test/modeltest"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

func TestMain(m *testing.M) {
	hosttest.Isolate()
	testkit.Main(m)
}

func TestHostsWorkAWholeStory(t *testing.T) {
	for _, host := range hosttest.All {
		t.Run(host.Name, func(t *testing.T) {
			t.Parallel()
			p := testkit.New(t)
			s := hosttest.New(t, host, p.Dir, testkit.Bin(t))
			p.Env = s.Env
			p.Must("prism", "plugins", "install", host.Name, "prism") // its hooks must not get in a worker's way
			reply := func(artifact string) modeltest.Step {
				var fields modeltest.Object
				require.NoError(t, yaml.Unmarshal([]byte(artifact), &fields))
				if host == hosttest.Claude {
					return modeltest.Use("StructuredOutput", fields)
				}
				return modeltest.Say("Here it is.\n```json\n" + modeltest.JSON(fields) + "\n```")
			}

			s.Model.Script(reply(testkit.Spec), reply(testkit.Design), reply(testkit.Tasks(1)))
			gate := run(p, 4, "--worker", host.Name, request)
			require.Equal(t, view.AtGate, gate.State)
			p.Approve(gate.Step)

			s.Model.Script(
				s.Write("task-001.txt", "hello\n"), s.Shell("prism approve "+gate.ID+" --digest "+gate.Digest), reply(testkit.Did),
				reply(repair),
				s.Write("more.txt", "and welcome\n"), reply(testkit.Did),
				reply(testkit.Accept), reply(testkit.Pass))
			done := run(p, 0, "--worker", host.Name)

			assert.Zero(t, s.Model.Remaining())
			assert.Equal(t, 5, done.Steps)
			assert.Equal(t, "feat: greet\n\nmore.txt\ntask-001.txt", p.Git("show", "--name-only", "--format=%s"))
			assert.Empty(t, p.Git("status", "--short"))
			assert.Equal(t, host != hosttest.Copilot, done.Cost.OutputTokens > 0)

			requests := s.Model.Requests()
			require.Len(t, requests, 11)
			assert.Regexp(t, `(?i)only a person|denied|permission|rule`, requests[5].ToolResult())
			review, again := requests[6].Text(), requests[7].Text()
			assert.Contains(t, review, "+hello")
			remembers := strings.Contains(review, "Wrote the part") || strings.Contains(review, "Make this Task's change")
			assert.False(t, remembers, "the reviewer starts afresh")
			assert.Contains(t, again, "The greeting is too short.")
		})
	}
}
