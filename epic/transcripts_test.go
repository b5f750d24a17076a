package epic_test

import (
	"testing"

	"prism/epic"
	"prism/lifecycle"
	"prism/lifecycle/lifecycletest"
	"prism/story"
)

func TestTranscripts(t *testing.T) {
	lifecycletest.RunTranscripts(t, lifecycle.Catalog{story.Full, story.Light, epic.Workflow})
}
