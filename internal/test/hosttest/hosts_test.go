//go:build hosts

package hosttest_test

import (
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"prism/internal/test/hosttest"
	"prism/internal/test/modeltest"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

func TestOnlyLoopbackExists(t *testing.T) {
	interfaces, err := net.Interfaces()
	require.NoError(t, err)
	for _, found := range interfaces {
		require.Equal(t, found.Name == "lo", found.Flags&net.FlagUp != 0, found.Name)
	}
}

func TestEveryHostFollowsAScript(t *testing.T) {
	for _, host := range hosttest.All {
		t.Run(host.Name, func(t *testing.T) {
			t.Parallel()
			s := hosttest.New(t, host, t.TempDir())
			s.Run("git", "init")
			s.Model.Script(s.Write("a.txt", "one\ntwo\n"), s.Shell("tr a-z A-Z < a.txt"), modeltest.Say("Finished."))

			require.Contains(t, s.Headless("Work"), "Finished.")
			require.Contains(t, s.Model.Last().ToolResult(), "ONE\nTWO")
			written, err := os.ReadFile(filepath.Join(s.Dir, "a.txt"))
			require.NoError(t, err)
			require.Equal(t, "one\ntwo\n", string(written))
		})
	}
}
