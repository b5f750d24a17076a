//go:build hosts

package hosts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/hosttest"
	"prism/internal/test/modeltest"
	"prism/internal/test/testkit"
	"prism/plugins"
)

// offers requires that the host tells its model of the skills of exactly these plugins.
func (a *agent) offers(names ...string) {
	a.t.Helper()
	a.Model.Script(modeltest.Say("Listed."))
	a.Headless("List your skills")
	for _, plugin := range plugins.Catalog {
		for _, skill := range plugin.Skills {
			listing := skill.Description
			if a.Host == hosttest.Codex { // it lists names alone
				listing = "- " + plugin.Name + ":" + skill.Name + ":"
			}
			listed := strings.Contains(a.Model.Last().Text(), listing)
			assert.Equal(a.t, slices.Contains(names, plugin.Name), listed, "%s with %v installed", skill.Flat, names)
		}
	}
}

// fromCheckout gives the verb that installs a plugin from the repository's own marketplace.
var fromCheckout = map[*hosttest.Host]string{
	hosttest.Claude: "install", hosttest.Codex: "add", hosttest.Copilot: "install",
}

func TestEachPluginInstallsAlone(t *testing.T) {
	eachHost(t, func(t *testing.T, h *hosttest.Host) {
		project := testkit.Empty(t)
		a := &agent{Session: hosttest.New(t, h, project.Dir, testkit.Bin(t)), t: t, project: project}
		for _, name := range plugins.Names() {
			a.Run("prism", "plugins", "install", h.Name, name)
			a.offers(name)
			assert.Equal(t, 1, strings.Count(a.Run("prism", "plugins", "uninstall", h.Name), "\n"),
				"the undo has nothing to note")
		}
		a.offers()
		assert.Empty(t, project.Git("status", "--porcelain", "--ignored"),
			"the hooks wrote in a repository that does not use Prism")
	})
}

func TestTheRepositoryIsAMarketplace(t *testing.T) {
	t.Parallel()
	for h, verb := range fromCheckout {
		t.Run(h.Name, func(t *testing.T) {
			project := testkit.Empty(t)
			a := &agent{Session: hosttest.New(t, h, project.Dir, testkit.Bin(t)), t: t, project: project}
			a.Run(h.Name, "plugin", "marketplace", "add", testkit.Checkout())
			a.Run(h.Name, "plugin", verb, "prism@prism")
			a.offers("prism")
		})
	}
}

func TestClaudeValidatesStrictly(t *testing.T) {
	t.Parallel()
	s := hosttest.New(t, hosttest.Claude, testkit.Checkout())
	s.Run("claude", "plugin", "validate", "--strict", ".")
	for _, name := range plugins.Names() {
		s.Run("claude", "plugin", "validate", "--strict", "plugins/"+name)
	}
}

func TestCodexKeepsAConfigThatItCannotParse(t *testing.T) {
	t.Parallel()
	s := hosttest.New(t, hosttest.Codex, t.TempDir(), testkit.Bin(t))
	const broken = "model = [unclosed\n"
	s.WriteHome(".codex/config.toml", broken)
	said, err := s.Command("prism", "plugins", "install", "codex").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(said), "config.toml")
	assert.Equal(t, broken, s.Run("cat", filepath.Join(s.Home, ".codex/config.toml")))
}

func TestABrokenPrismBlocksNoHost(t *testing.T) {
	eachHost(t, func(t *testing.T, h *hosttest.Host) {
		project, bin := testkit.New(t), t.TempDir()
		a := &agent{Session: hosttest.New(t, h, project.Dir, bin), t: t, project: project}
		prism, called := filepath.Join(testkit.Bin(t), "prism"), filepath.Join(bin, "called")
		a.Run(prism, "plugins", "install", h.Name, "prism")
		for _, fault := range []struct{ name, script string }{
			{"missing", ""},
			{"crashing", "echo 'panic: boom' >&2; exit 2"},
			{"fed-garbage", `head -c 4096 /dev/urandom | ` + prism + ` "$@"`},
		} {
			if fault.script != "" {
				project.Write(filepath.Join(bin, "prism"), "#!/bin/sh\ntouch "+called+"\n"+fault.script+"\n")
			}
			a.Model.Script(a.Write(fault.name, "written\n"), modeltest.Say("Done."))
			a.Headless("Write a file")
			assert.Equal(t, "written\n", project.Read(fault.name), fault.name)
			assert.Equal(t, fault.script != "", os.Remove(called) == nil, "whether the hook ran with prism %s", fault.name)
		}
	})
}
