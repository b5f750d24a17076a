package change

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLineEndsAlarmWhereTheLastLineHasNone(t *testing.T) {
	const start = "+++ b/a\n@@ -1,2 +1,2 @@\n-a\r\n+a\n b\n"
	_, damage := Readable(start + "\\ No newline at end of file\n")
	assert.Equal(t, []AlarmKind{LineEndsChanged}, damage)
	_, damage = Readable(start)
	assert.Empty(t, damage)
}
