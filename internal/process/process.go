// Package process runs other people's commands so that nothing of them is left behind,
// whether they end, overrun, or Prism itself is killed.
package process

import (
	"time"
)

const lockRetry = 10 * time.Millisecond
