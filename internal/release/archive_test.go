//go:build release

package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/cli"
	"prism/internal/test/hosttest"
	"prism/internal/test/testkit"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

// archive finds what `make release` made for a platform, such as linux_amd64.
func archive(t *testing.T, platform string) string {
	found, _ := filepath.Glob(filepath.Join(testkit.Checkout(), "dist", "prism_*_"+platform+".*"))
	require.Len(t, found, 1, "run `make test-release`")
	return found[0]
}

func read(t *testing.T, path ...string) string {
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(content)
}

func TestEachArchiveIsWholeAndCreditsWhatItsBinaryLinks(t *testing.T) {
	t.Parallel()
	for _, platform := range []string{"linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64", "windows_amd64"} {
		t.Run(platform, func(t *testing.T) {
			file, s := archive(t, platform), newcomer(t)
			checksum := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(read(t, file))), filepath.Base(file))
			assert.Contains(t, read(t, filepath.Dir(file), "checksums.txt"), checksum)
			system, architecture, _ := strings.Cut(platform, "_")
			binary := "bin/prism"
			if system == "windows" {
				s.Run("unzip", "-q", file)
				binary += ".exe"
			} else {
				s.Run("tar", "-xzf", file)
			}
			top := filepath.Join(s.Dir, strings.TrimSuffix(strings.TrimSuffix(filepath.Base(file), ".zip"), ".tar.gz"))
			for _, name := range []string{
				"bash-completion/completions/prism", "zsh/site-functions/_prism",
				"fish/vendor_completions.d/prism.fish", "powershell/prism.ps1",
				"man/man1/prism.1", "doc/prism/LICENSE", "doc/prism/README.md", "doc/prism/docs/install.md",
			} {
				assert.NotEmpty(t, read(t, top, "share", name), name)
			}

			build, err := buildinfo.ReadFile(filepath.Join(top, binary))
			require.NoError(t, err)
			assert.Subset(t, build.Settings, []debug.BuildSetting{
				{Key: "GOOS", Value: system}, {Key: "GOARCH", Value: architecture}, {Key: "CGO_ENABLED", Value: "0"},
			})
			licences := read(t, top, "share/doc/prism/THIRD-PARTY-LICENSES.txt")
			credits := []string{"\nGo: LICENSE\n", "from gitleaks"}
			require.NotEmpty(t, build.Deps)
			for _, dependency := range build.Deps {
				if dependency.Replace == nil {
					credits = append(credits, "\n"+dependency.Path+"@"+dependency.Version+": ")
				}
				assert.NotContains(t, dependency.Path, "md2man", "prism would pay for the man page at every start")
			}
			for _, credit := range credits {
				assert.True(t, strings.Contains(licences, credit), "the notice lacks %q", credit)
			}
		})
	}
}

func TestManAndBashFindWhatTheArchiveBrings(t *testing.T) {
	t.Parallel()
	s := newcomer(t)
	unpack(t, s)

	page := s.Run("env", "MANWIDTH=200", "man", "prism")
	var expect func(*cobra.Command)
	expect = func(parent *cobra.Command) {
		for _, command := range parent.Commands() {
			if command.IsAvailableCommand() {
				assert.True(t, strings.Contains(page, command.CommandPath()), "the man page lacks %s", command.CommandPath())
				expect(command)
			}
		}
	}
	expect(cli.Root())

	// What bash does at a Tab after "prism appr".
	const tab = `. /usr/share/bash-completion/bash_completion; _completion_loader prism
COMP_WORDS=(prism appr) COMP_CWORD=1 COMP_LINE='prism appr' COMP_POINT=10; __start_prism; echo "${COMPREPLY[@]}"`
	assert.Equal(t, "approve\n", s.Run("bash", "-c", tab))
}
