// Package calleetest provides Callee to tests: a double that loads and renders the real pack.
//
// The double has only as much of Callee as the pack uses, and follows Callee's source, not a run of it.
package calleetest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/stretchr/testify/require"

	"prism/internal/test/testkit"
)

// Versions are those that the double can be.
var Versions = []string{"0.19.0", "0.20.1"}

// realVariable names a real callee, which the tests that allow it then use.
const realVariable = "PRISM_TEST_CALLEE"

var build struct {
	sync.Once
	err error
}

// Double puts the double on a project's PATH. Each Role is played by a shell command, which gets the prompt
// on stdin, and ROLE, PROVIDER, MODEL and PERMISSIONS in its environment.
func Double(p *testkit.Project, version, role string) *testkit.Project {
	p.T.Helper()
	dir := filepath.Join(testkit.Bin(p.T), "double")
	build.Do(func() {
		const source = "./internal/test/calleetest/callee"
		cmd := exec.CommandContext(context.Background(), "go", "build", "-o", filepath.Join(dir, "callee"), source)
		cmd.Dir = testkit.Checkout()
		if out, err := cmd.CombinedOutput(); err != nil {
			build.err = fmt.Errorf("build the double: %w: %s", err, out)
		}
	})
	require.NoError(p.T, build.err)
	return p.OnPath(dir).With("DOUBLE_VERSION="+version, "DOUBLE_ROLE="+role)
}

// RealOrDouble is Double, unless the scripts have found a real callee.
// That gets the user's home, for its provider's login.
func RealOrDouble(p *testkit.Project, role string) *testkit.Project {
	if binary := os.Getenv(realVariable); binary != "" {
		return p.OnPath(filepath.Dir(binary)).OnPath(testkit.Bin(p.T)).With("HOME="+os.Getenv("HOME"), "PRISM_HOME="+p.Home)
	}
	return Double(p, Versions[len(Versions)-1], role)
}
