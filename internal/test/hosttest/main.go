package hosttest

import (
	"context"
	"fmt"
	"os"
	"testing"
)

// binVariable carries the hosts' folder into the isolated copy of the test binary, and tells it that it is the copy.
const binVariable = "PRISM_TEST_HOSTS"

// Main is a whole TestMain for a suite that needs no other set-up.
func Main(m *testing.M) {
	Isolate()
	m.Run()
}

// Isolate installs the hosts, then starts the test binary again in a network namespace that has only loopback.
// It returns only in that copy. Call it first in TestMain.
func Isolate() {
	if os.Getenv(binVariable) != "" {
		exitOn(raiseLoopback())
		return
	}
	bin, err := install(context.Background())
	exitOn(err)
	code, err := rerunInNamespace(binVariable + "=" + bin)
	exitOn(err)
	os.Exit(code)
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "hosttest:", err)
		os.Exit(1)
	}
}
