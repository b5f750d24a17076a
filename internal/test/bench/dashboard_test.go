//go:build browser

package bench

import (
	"fmt"
	"testing"
	"time"

	"prism/internal/test/browsertest"
	"prism/internal/test/testkit"
)

// BenchmarkDashboard times the page in Chromium, beside the one bd call that reads the whole store.
// "board" runs from starting the command, with nothing cached, to a board that has its cards.
// "transition" runs from the end of a submit to the card standing in its next column.
func BenchmarkDashboard(b *testing.B) {
	const runs = 7
	page := browsertest.Launch(b)
	for _, issues := range []int{10, 5000} {
		p := storeOf(b, issues)
		query := median(5, func() { p.Bd("query", `id="*"`, "--all", "--limit", "0", "--json") })
		var boards, transitions []time.Duration
		for i := range runs {
			title := fmt.Sprint("Greet group ", i)
			step := p.Step("lifecycle", "start", title)
			stop := func() {}
			boards = append(boards, timed(func() {
				var address string
				address, stop = p.Dashboard()
				page.Open(address).Await("[data-phase=specify]", title)
			}))
			p.Submit(step, testkit.Spec)
			transitions = append(transitions, timed(func() { page.Await("[data-phase=design]", title) }))
			stop()
		}
		b.Run(fmt.Sprint("board/issues=", issues), func(b *testing.B) { report(b, middle(boards), query) })
		b.Run(fmt.Sprint("transition/issues=", issues), func(b *testing.B) { report(b, middle(transitions), query) })
	}
}
