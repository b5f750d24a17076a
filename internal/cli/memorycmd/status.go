package memorycmd

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"prism/internal/config"
	"prism/internal/engine"
)

// StatusText is what follows the work in `prism status`.
func StatusText(status *engine.MemoryStatus, settings config.Config) string {
	switch {
	case status == nil:
		return ""
	case status.Error != "":
		return "\n\nMemory: " + status.Error + "\n    " + status.Remedy
	}
	var sources []string
	for _, source := range slices.Sorted(maps.Keys(status.BySource)) {
		sources = append(sources, fmt.Sprintf(", %d %s", status.BySource[source], source))
	}
	text := fmt.Sprintf("\n\nMemory: %d active%s; %d archived.", status.Active, strings.Join(sources, ""), status.Archived)
	if status.Capture {
		text += fmt.Sprintf(" Capture is on; observations pending: %d (extract_threshold %s).",
			status.Pending, settings.Value(config.ExtractThreshold))
	} else if status.Pending > 0 {
		text += fmt.Sprintf(" Observations pending for `prism extract`: %d.", status.Pending)
	}
	if text += "\n"; len(status.Top) > 0 {
		text += engramTable(status.Top)
	}
	if status.Active > len(status.Top) {
		text += "For the rest: prism memory list\n"
	}
	if status.Proposed > 0 {
		text += fmt.Sprintf("Recorded by agents, and waiting for `prism extract` or your `prism restore ID`: %d.\n",
			status.Proposed)
	}
	for _, failure := range status.Failures {
		text += fmt.Sprintf("Extraction failed at %s: %s\n", failure.At.Local().Format(time.DateTime), failure.Reason)
	}
	return text
}
