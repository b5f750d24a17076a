package testkit

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

// Shard reads the value of a long run's -shard flag.
func Shard(t testing.TB, flag string) (nth, count int) {
	t.Helper()
	_, err := fmt.Sscanf(flag, "%d/%d", &nth, &count)
	require.True(t, err == nil && 0 < nth && nth <= count, "-shard takes the form 2/8")
	return nth, count
}
