package tools

import (
	"crypto/sha256"
	"math"
)

// seenFile is a file as the model last saw it.
type seenFile struct {
	digest [sha256.Size]byte
	// lines counts those that it was shown, from the first and with no gap. wholeFile stands for all.
	lines int
}

const wholeFile = math.MaxInt

// markSeen notes that the model was shown these lines of a content.
func (w *Workspace) markSeen(path string, content []byte, first, last int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.seen == nil {
		w.seen = map[string]seenFile{}
	}
	now := seenFile{digest: sha256.Sum256(content)}
	if earlier := w.seen[path]; earlier.digest == now.digest {
		now = earlier
	}
	if first-1 <= now.lines {
		now.lines = max(now.lines, last)
	}
	w.seen[path] = now
}

// seenState reports whether the model has seen a file, whether that had this content, and whether it saw all of it.
func (w *Workspace) seenState(path string, content []byte) (seen, same, whole bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	earlier, seen := w.seen[path]
	same = earlier.digest == sha256.Sum256(content)
	return seen, same, same && earlier.lines == wholeFile
}
