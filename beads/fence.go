package beads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"prism/lifecycle/record"
)

// ErrChanged says that somebody else's write came first, so this one was not made.
var ErrChanged = errors.New("the store changed since it was read")

// fenceMark follows the real assignee for the length of one write.
const fenceMark = "[prism is writing "

// updateShared makes an update only if the issue is still as it was read, where no lock reaches the other writers.
//
// bd can compare and swap nothing but the assignee. So the first write marks the assignee, and its reply shows
// whether the issue has changed. The second needs that mark, and puts the assignee back. Anyone may take over a
// mark that a crash left, since its owner can then write nothing.
func (s *Store) updateShared(ctx context.Context, update record.Update) error {
	read := update.Read
	assignee, _, marked := strings.Cut(read.Assignee, fenceMark)
	if marked {
		const grace = time.Second // for its owner to finish
		select {
		case <-ctx.Done():
		case <-time.After(grace + rand.N(grace)):
		}
	}
	assignee = strings.TrimSpace(assignee)
	mark := strings.TrimSpace(fmt.Sprintf("%s %s%08x]", assignee, fenceMark, rand.Uint32()))
	swap := func(from, to string) []string { return []string{"--if-assignee=" + from, "--assignee=" + to} }

	nothing := record.Update{ID: update.ID}
	now, err := s.update(ctx, nothing, swap(read.Assignee, mark)...)
	if err != nil {
		return err
	}
	if !now.SameContent(read) {
		_, err = s.update(ctx, nothing, swap(mark, assignee)...)
		return cmp.Or(err, ErrChanged)
	}
	_, err = s.update(ctx, update, swap(mark, assignee)...)
	if err != nil && strings.Contains(err.Error(), "cannot close") {
		// Giving an item up needs --force, which takes no guard. Coming last is a fair order for that.
		_, err = s.update(ctx, update, force, "--assignee="+assignee)
	}
	return err
}
