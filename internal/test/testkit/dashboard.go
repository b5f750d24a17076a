package testkit

import (
	"encoding/json"
	"os"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Dashboard starts `prism dashboard`, on any port unless the flags say otherwise. It returns the printed
// address, and a function that interrupts the command, as the end of the test also does.
func (p *Project) Dashboard(flags ...string) (address string, stop func()) {
	p.T.Helper()
	address, _, stop = p.DashboardProcess(flags...)
	return address, stop
}

// DashboardProcess is Dashboard, with the ID of the process.
func (p *Project) DashboardProcess(flags ...string) (address string, pid int, stop func()) {
	p.T.Helper()
	cmd := p.Command("prism", append([]string{"dashboard", "--json", "--no-open", "--port", "0"}, flags...)...)
	// The end of the test cancels it too, and a second interrupt would not wait for a clean exit.
	cmd.Cancel = sync.OnceValue(func() error { return cmd.Process.Signal(os.Interrupt) })
	out, err := cmd.StdoutPipe()
	require.NoError(p.T, err)
	require.NoError(p.T, cmd.Start())
	stop = func() {
		_ = cmd.Cancel()
		_ = cmd.Wait()
		assert.Zero(p.T, cmd.ProcessState.ExitCode(), "an interrupt ends the dashboard cleanly")
	}
	p.T.Cleanup(stop)
	var printed struct{ URL string }
	require.NoError(p.T, json.NewDecoder(out).Decode(&printed))
	require.NotEmpty(p.T, printed.URL)
	return printed.URL, cmd.Process.Pid, stop
}
