// Package commits plays random Stories on real git, and holds Prism to what "verified" promises of a commit.
package commits

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"prism/internal/check"
)

var (
	long  = flag.Bool("long", false, "play all games, of which a few are otherwise sampled")
	shard = flag.String("shard", "1/1", "of a long run, play only the Nth of so many parts, as in 2/8")
	only  = flag.Int("seed", 0, "play only the game with this seed")
)

// realGit is what the players and the witness run, whatever stands in for it on Prism's PATH.
var realGit string

// TestMain also stands in for the prism binary, in the processes that a game starts.
func TestMain(m *testing.M) {
	var err error
	switch os.Args[len(os.Args)-1] {
	case check.WorkCommand:
		var order check.Order
		if err = json.NewDecoder(os.Stdin).Decode(&order); err == nil {
			err = check.Work(context.Background(), order)
		}
	case doomedCommand:
		err = runDoomed()
	default:
		err = runTests(m)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runTests runs them in a scratch home, and with nothing of the caller's agent host: the engine is in this process.
func runTests(m *testing.M) (err error) {
	if realGit, err = exec.LookPath("git"); err != nil {
		return err
	}
	home, err := os.MkdirTemp("", "prism-commits")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	variables := map[string]string{
		"HOME": home, "PATH": os.Getenv("PATH"), "TMPDIR": os.TempDir(), "GIT_CONFIG_NOSYSTEM": "1",
	}
	os.Clearenv()
	for name, value := range variables {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	const settings = "[user]\nname = Dev\nemail = dev@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n" +
		"[init]\ndefaultBranch = main\ntemplateDir =\n[core]\nquotePath = false\n"
	if err := os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(settings), 0o644); err != nil {
		return err
	}
	m.Run()
	return nil
}
