package script

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// run gives a check to the real bash, in an empty folder.
func run(t *testing.T, check string) (status int, output string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "bash", "-c", Program(check))
	cmd.Dir, cmd.Env, cmd.WaitDelay = t.TempDir(), []string{"PATH=" + os.Getenv("PATH")}, time.Second
	said, err := cmd.CombinedOutput()
	require.NoError(t, ctx.Err(), check)
	if exit, is := errors.AsType[*exec.ExitError](err); is {
		return exit.ExitCode(), string(said)
	}
	require.NoError(t, err, check)
	return 0, string(said)
}

// Each form must pass when its CMD does, and fail when it fails.
var forms = []string{
	"CMD", "CMD\ntrue", "CMD; test 1", "CMD # why\n\n# more\ntest 1", "CMD\r\ntest 1\r\n", "CMD && echo fine\ntrue",
	"! { ! CMD; }\ntrue", "true &&\n  CMD \\\n  && true\ntrue", "CMD\necho $?\ntrue", "CMD\nexit 0",
	"CMD\nfalse || test $? = 1", "CMD; rc=$?; echo $rc; test 1", "CMD >log; tail log; rm log; test 1",
	"CMD; false; test $? = 1", "CMD; false; if [ $? = 1 ]; then exit 0; fi", "set +e\nCMD\ntest 1",
	"CMD; test $? -eq 0", "CMD\nrc=$?\necho over\nexit $rc", "CMD\nif [ $? -ne 0 ]; then exit 1; fi",
	"CMD || exit 1\ntrue",
	"CMD\ncase $? in 0) ;; *) exit 1;; esac", "CMD; rc=$?; ((rc == 0))", "CMD || failed=1\ntest -z \"$failed\"",
	"if CMD; then echo yes; else exit 1; fi", "if false; then false; elif true; then CMD; true; else false; fi",
	"for i in 1 2; do [ $i = 2 ] || CMD; done", "for i in 1 2\ndo\n  { [ $i = 2 ] || CMD; } done",
	"for i in 1 2; do CMD && break; done", "for i in 1 2; do [ $i = 1 ] && continue; CMD; done",
	"seq 2 | while read -r i; do [ $i = 2 ] || CMD; done", "n=0\nwhile ((n < 2)); do CMD; ((n++)); done",
	"case a in a) CMD; true;; esac", "case a in\na) CMD; true\nesac", "{ CMD; true; }", "(CMD; true)", "(CMD; true \\\n)",
	"{ CMD; true; } || exit 1", "(CMD; true) || { echo no; exit 1; }", "{ CMD; true; } && true", "time { CMD; true; }",
	"f() { CMD; true; }\nif f; then exit 0; fi\nfalse", "f() {\n  CMD\n  true\n}\nf\ntrue",
	"! CMD && exit 1\ntrue", "die() { echo no; exit 1; }\n! CMD && die", "! CMD && bad=1\ntest -z \"$bad\"",
	"CMD && exit 0 || exit 1", "! CMD && exit 1 || exit 0", "CMD & wait $!", "CMD | tail & wait $!",
	"out=$(CMD)\ntest 1", "out=$(CMD | tail -1)\necho \"$out\"", "out=`CMD | tail -1`", "out=$(CMD; true)",
	"out=$(CMD; echo $?)\ntest $out = 0", "test \"$(CMD; echo $?)\" = 0", "(CMD; echo $?) | grep -qx 0",
	"cat <<EOF >a; CMD\nfalse\nEOF\ngrep -qx false a", "CMD <<-'EOF'\n\t$(\n\tEOF\ntrue", "CMD <<EOF | tail\nx\nEOF\ntrue",
	"for i in 1; do CMD <<EOF\nx\nEOF\ndone", "for i in 1; do CMD <<EOF; done\nx\nEOF",
	"CMD 2>&1 | tail -5", "CMD | tee log | head -1 >short",
	"CMD |\n  sort \\\n  | uniq -c | sed 's/^/ /' | /bin/cat \\\n -",
	"true | CMD | cat", "false | CMD", ">log CMD | awk '{print}'", "CMD | tail && true\ntrue", "time CMD | tail",
	"! CMD | tail && exit 1", "if CMD | tail; then true; else false; fi", "CMD | tail; test $? = 0",
	"false | CMD | tail; test ${PIPESTATUS[1]} = 0",
	"true | CMD | tee log || exit ${PIPESTATUS[1]}; test ${PIPESTATUS[1]} = 0",
	"set -euo pipefail; CMD | cat | true", "set -euo pipefail\nCMD | grep -c x | tail || CMD\nyes | head -1",
	"{ seq 200000; CMD; } | head -1", "{ seq 200000; CMD; } | sed 1q | cat", "echo é; CMD | tail; test é",
	"bash -c 'CMD | tail'", "sh -c 'CMD | tail -1; test \"$1\" = a' sh a", "env A=1 sh -ec 'CMD | head'",
	"n=1; bash -c \"CMD | tail -$n; test '$n' = 1\"", `sh -c "bash -c 'CMD | tail; true'"`, "sh -c 'CMD\ntrue'",
}

func TestACheckPassesOnlyIfItsCommandDoes(t *testing.T) {
	for _, form := range forms {
		status, output := run(t, strings.ReplaceAll(form, "CMD", "test 1 = 1"))
		assert.Zero(t, status, "%s\n%s", form, output)
		status, output = run(t, strings.ReplaceAll(form, "CMD", "test 1 = 2"))
		assert.Equal(t, 1, status, "%s\n%s", form, output)
	}
}

var expectedFailures = []string{
	"(echo 1 failed; exit 1) 2>&1 | grep -q '1 failed'", "yes | head -1 | grep -q y", "yes | head -1",
	"false; test $? -eq 1", "ls missing 2>err; grep -q missing err",
	"out=$(ls missing 2>&1); echo \"$out\" | grep -q missing",
	"set +e\nls missing 2>err\nset -e\ngrep -q missing err", "n=$(echo a | grep b | wc -l)\ntest $n -eq 0",
	"rm missing; test 1", "rm -f x || true; test 1", "echo a | grep -q b && exit 1", "false | awk 'END {exit NR}'",
	"while true; do echo y; sleep 0.01; done | head -2", "seq 100000000 | head -1",
	"x=$(seq 100000 | head -1)\ntest $x = 1",
	"if { false; true; }; then true; else false; fi", "false || test 1", `source /dev/null && [[ a == a ]]`,
}

func TestAFailureThatTheCheckExpectsPasses(t *testing.T) {
	for _, check := range expectedFailures {
		status, output := run(t, check)
		assert.Zero(t, status, "%s\n%s", check, output)
		assert.NoError(t, Validate(check), check)
	}
}

func TestAClosedPipeNeitherFailsAProgramNorHidesItsFailure(t *testing.T) {
	for program, code := range map[string]string{
		"python3 -c": `import sys; [print("y" * 99) for _ in range(9999)]; sys.exit(%d)`,
		"node -e":    `for (let i = 0; i < 9999; i++) process.stdout.write("y".repeat(99) + "\n"); process.exitCode = %d`,
		"perl -e":    `print "y" x 99, "\n" for 1..9999; exit %d`,
	} {
		if _, err := exec.LookPath(strings.Fields(program)[0]); err != nil {
			continue
		}
		for _, want := range []int{0, 1} {
			status, output := run(t, fmt.Sprintf("%s '"+code+"' | head -1", program, want))
			assert.Equal(t, want, status, output)
			assert.Equal(t, strings.Repeat("y", 99)+"\n", output)
		}
	}
	status, _ := run(t, `bash -c 'trap "" PIPE; seq 100000000' | head -1`)
	assert.Zero(t, status, "an endless writer that ends with 1 when it is cut off")
}

func TestAFailureEndsTheCheckAfterItsLineAndIsNamed(t *testing.T) {
	status, output := run(t, "echo set up\nsh -c 'exit 7'; echo cleaned up\necho too far")
	assert.Equal(t, 7, status)
	assert.Equal(t, "set up\ncleaned up\nline 2 of the check failed: sh -c 'exit 7'\n", output)

	_, output = run(t, "cd missing 2>/dev/null; echo in the wrong folder")
	assert.NotContains(t, output, "wrong folder")
}

// compose nests commands in the ways that keep their meaning. The one whose number is broken fails.
func compose(random *rand.Rand, depth int, count *int, broken int) string {
	if depth == 0 {
		*count++
		return []string{"test %d != %d", "! test %d = %d", "test %d != %d | tail -1"}[random.IntN(3)]
	}
	shapes := []string{
		"A\nB", "A; B", "{ A; } && { B; }", "( A\nB )", "{ A; B; } 2>&1 | tee log | head -3", "for i in 1 2; do A; done\nB",
		"if true; then A\nfi # then\nB", "out=$( A )\nB", "( A ) || exit 1; B", "cat <<EOF >/dev/null\nfalse\nEOF\nA; B",
		"( A ); test $? = 0\nB", "case x in (x) A; B;; esac",
	}
	part := func() string {
		code := compose(random, random.IntN(depth), count, broken)
		if strings.Contains(code, "%d") {
			return fmt.Sprintf(code, *count, broken)
		}
		return code
	}
	return strings.NewReplacer("A", part(), "B", part()).Replace(shapes[random.IntN(len(shapes))])
}

func TestAnyOneFailureInANestedCheckCounts(t *testing.T) {
	for seed := range uint64(100) {
		var commands, again int
		sound := compose(rand.New(rand.NewPCG(seed, 0)), 4, &commands, 0)
		status, output := run(t, sound)
		require.Zero(t, status, "%s\n%s", sound, output)
		require.NoError(t, Validate(sound), sound)

		broken := compose(rand.New(rand.NewPCG(seed, 0)), 4, &again, 1+int(seed)%commands)
		status, output = run(t, broken)
		require.Equal(t, 1, status, "%s\n%s", broken, output)
	}
}

func FuzzCheck(f *testing.F) {
	for _, checks := range [][]string{forms, expectedFailures} {
		for _, check := range checks {
			f.Add(check)
		}
	}
	f.Fuzz(func(t *testing.T, check string) {
		_, _ = Validate(check), Commands(check)
		if _, err := parse(check); err == nil {
			_, err = parse(Program(check))
			require.NoError(t, err, Program(check))
		}
	})
}
