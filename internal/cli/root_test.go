package cli

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/cli/command"
	"prism/internal/fault"
)

// inEmptyRepository moves the test to a repository with no store, and gives it a scratch home.
func inEmptyRepository(t *testing.T) {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "PRISM_HOME"} {
		t.Setenv(name, home)
	}
	t.Chdir(t.TempDir())
	require.NoError(t, exec.CommandContext(t.Context(), "git", "init", "--quiet").Run())
}

func run(t *testing.T, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, errOut strings.Builder
	code = Main(t.Context(), args, strings.NewReader(""), &out, &errOut)
	return code, out.String(), errOut.String()
}

func TestAMistakenCommandLineSaysWhatIsWrong(t *testing.T) {
	inEmptyRepository(t)
	for line, want := range map[string]string{
		"stauts":                             `unknown command "stauts"`,
		"status --loud":                      "unknown flag: --loud",
		"retry":                              "the form is `prism retry ID`",
		"lifecycle submit":                   "the form is `prism lifecycle submit TICKET [FILE]`",
		"pause on":                           `invalid argument "on"`,
		"lifecycle next --wait soon":         `invalid argument "soon"`,
		"lifecycle next --protocol 99":       "the plugin speaks protocol 99",
		"lifecycle start --epic --light it":  "--epic and --light exclude each other",
		"lifecycle schema dance":             `"dance" is not a step`,
		"run --all-epics p-1":                "--all-epics takes no request",
		"run --light":                        "they need a request",
		"run --max-cost NaN it":              "take a positive number",
		"dashboard --port 70000":             "70000 is not a port",
		"chat --max-tokens 0":                "--max-tokens takes a positive number",
		"chat --continue --resume 1":         "exclude each other",
		"chat":                               "a chat needs a terminal",
		"log --last 0":                       "--last must be at least 1",
		"analyze-sessions --since yesterday": "--since must be a day",
		"config colour":                      "colour",
		"plugins install emacs":              "name a host",
	} {
		t.Run(line, func(t *testing.T) {
			code, stdout, stderr := run(t, strings.Fields(line)...)
			assert.Equal(t, command.ExitUsage, code)
			assert.Empty(t, stdout)
			assert.Contains(t, stderr, want)
			assert.Contains(t, stderr, "\nNext: ")

			code, stdout, stderr = run(t, strings.Fields(line+" --json")...)
			assert.Equal(t, command.ExitUsage, code)
			assert.Empty(t, stderr)
			var reply struct{ Error fault.Refusal }
			require.NoError(t, json.Unmarshal([]byte(stdout), &reply))
			assert.Equal(t, fault.Usage, reply.Error.Code)
			assert.Contains(t, reply.Error.Message, want)
		})
	}
}

func TestASentenceThatBeginsWithADashIsNoFlag(t *testing.T) {
	for arg, want := range map[string]string{
		"--verbose should say more": " --verbose should say more",
		"- one\n- two":              " - one\n- two",
		"--worker=exec:my script":   "--worker=exec:my script",
		"--json":                    "--json",
		"-":                         "-",
	} {
		assert.Equal(t, []string{want, "--", arg}, sentencesAsText([]string{arg, "--", arg}))
	}
}

func TestHelpNeedsNoProjectAndNoProgram(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PATH", "")
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		code, stdout, stderr := run(t, append(strings.Fields(cmd.CommandPath())[1:], "--help")...)
		assert.Zero(t, code, stderr)
		assert.Contains(t, stdout, "Usage:\n  "+cmd.CommandPath())
		for _, subcommand := range cmd.Commands() {
			check(subcommand)
		}
	}
	check(Root())
}

func TestAHookThatCannotAnswerBlocksNothing(t *testing.T) {
	inEmptyRepository(t)
	for _, line := range []string{"hook", "hook --from-the-future", "hook --protocol 99"} {
		code, stdout, stderr := run(t, strings.Fields(line)...)
		assert.Zero(t, code, line)
		assert.Empty(t, stdout, line)
		assert.Contains(t, stderr, "prism hook:", line)
	}
}
