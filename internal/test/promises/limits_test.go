package promises

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"prism/internal/test/testkit"
)

// capped runs prism with 512 MiB of memory and 10 seconds of CPU, past which the system ends it.
func capped(p *testkit.Project, input, args string) testkit.Result {
	return p.Run("", "sh", "-c", input+" | (ulimit -d 524288 && ulimit -t 10 && exec prism "+args+")")
}

func TestPastALimitComesAQuickRefusal(t *testing.T) {
	p := project(t)
	step := start(p)
	p.Next(step.ID) // from here on, no bd has to run under the cap

	laughs := "a0: &a0 [ha, ha, ha, ha, ha, ha, ha, ha, ha]\n"
	for i := 1; i < 7; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	plan := testkit.Spec + testkit.Design
	for name, each := range map[string]struct{ artifact, cause string }{
		"aliases":        {laughs, "more than 200000 values"},
		"an alias cycle": {"summary: &a [*a]", "levels deep"},
		"a long alias": {"summary: &a " + strings.Repeat("x", 1<<20) + "\nrisks: [" + strings.Repeat("*a,", 999) + "]",
			"more than 200000 values"},
		"nested JSON":     {strings.Repeat("[", 5000) + strings.Repeat("]", 5000), "levels deep"},
		"nested YAML":     {"summary: " + strings.Repeat("{a: ", 400_000), "invalid_artifact"},
		"tiny values":     {"risks: [" + strings.Repeat("a,", 1_000_000) + "]", "more than 200000 values"},
		"a list":          {plan + "risks: [" + strings.Repeat("a,", 150_000) + "]", "/risks"},
		"requirements":    {"summary: S.\nrequirements: [" + numbered("{id: R%d},", 50_000) + "]", "/requirements"},
		"children":        {plan + testkit.Tasks(501), "500"},
		"many children":   {plan + "tasks: [" + numbered("{key: T%d},", 50_000) + "]", "500"},
		"a title":         {plan + strings.Replace(testkit.Tasks(1), "Write part 1", strings.Repeat("x", 201), 1), "200"},
		"a command":       {plan + testkit.Task(strings.Repeat("x", 4001)), "4,000"},
		"much acceptance": {strings.Replace(testkit.Spec, "Each part", strings.Repeat("x", 121<<10), 1), "120 KiB"},
	} {
		p.Write("../artifact", each.artifact)
		result := capped(p, "cat ../artifact", "lifecycle submit "+step.Ticket)
		assert.Equal(t, 3, result.Code, "%s: %.300s", name, result.Stderr)
		assert.True(t, strings.Contains(result.Stderr, each.cause), "%s: %.300s", name, result.Stderr)
		assert.Less(t, len(result.Stderr), 30<<10, name)
	}
	for _, endless := range []struct {
		args, cause string
		code        int
	}{
		{"lifecycle submit " + step.Ticket, "larger than 2 MiB", 3},
		{"lifecycle start -", "longer than 256 KiB", 2},
		{"hook", "larger than 64 MiB", 0},
	} {
		result := capped(p, "yes", endless.args)
		assert.Equal(t, endless.code, result.Code, "%s: %.300s", endless.args, result.Stderr)
		assert.Contains(t, result.Stderr, endless.cause)
	}
	assert.Equal(t, step.Ticket, p.Next(step.ID).Ticket)

	for _, settings := range []string{"printf '%s' '" + laughs + "' >", "truncate -s 2G"} {
		p.Sh(settings + " .prism/config.yaml")
		result := capped(p, "true", "status")
		assert.Equal(t, 3, result.Code, "%.300s", result.Stderr)
	}
}

func numbered(format string, n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}
