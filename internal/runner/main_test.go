//go:build !hosts

package runner_test

import (
	"testing"

	"prism/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }
