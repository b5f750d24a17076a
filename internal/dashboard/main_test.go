package dashboard_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"prism/internal/memory"
	"prism/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// memoryOf opens the memory that a project's dashboard shows. The test cannot run beside others.
func memoryOf(p *testkit.Project) *memory.Memory {
	p.T.Setenv("PRISM_HOME", p.Home+"/.prism")
	p.T.Setenv("PRISM_PROJECT_ID", "")
	m, err := memory.Open(p.Dir)
	require.NoError(p.T, err)
	p.T.Cleanup(func() { _ = m.Close() })
	return m
}
