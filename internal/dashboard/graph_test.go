//go:build browser

package dashboard_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"prism/internal/test/browsertest"
	"prism/internal/test/testkit"
)

// unreadable lists what makes the graph hard to read.
const unreadable = `() => {
	const graph = document.querySelector("task-graph"), frame = graph.getBoundingClientRect(), faults = new Set();
	const boxes = [...graph.querySelectorAll(".box")];
	const rects = new Map(boxes.map(box => [box.dataset.key, box.getBoundingClientRect()]));
	for (const box of boxes) {
		const key = box.dataset.key, a = rects.get(key);
		if (a.left < frame.left || a.right > frame.right || a.right > innerWidth || a.bottom > frame.bottom + 1)
			faults.add(key + " is outside");
		for (const [other, b] of rects)
			if (other !== key && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
				faults.add(key + " overlaps " + other);
		for (const text of box.querySelectorAll(".id, .name")) {
			if (parseFloat(getComputedStyle(text).fontSize) < 12) faults.add(key + " is in small type");
			if (text.scrollWidth > text.clientWidth + 1 || text.scrollHeight > text.clientHeight + 2)
				faults.add(key + " is cut short");
		}
	}
	for (const path of graph.querySelectorAll("path")) {
		const {from, to} = path.dataset;
		if (rects.get(from).bottom > rects.get(to).top) faults.add(to + " is not below " + from);
		for (let along = 0, length = path.getTotalLength(); along < length; along += 15) {
			const point = path.getPointAtLength(along), x = frame.left + point.x, y = frame.top + point.y;
			for (const [key, r] of rects)
				if (x > r.left && x < r.right && y > r.top + 1 && y < r.bottom - 1)
					faults.add(from + " → " + to + " crosses " + key);
		}
	}
	return [...faults];
}`

func TestBrowserDrawsSixtyTasksReadably(t *testing.T) {
	t.Parallel()
	p := testkit.New(t)
	// A fan of 15, a tangle of 34 with some long edges, and a chain of 10.
	random := rand.New(rand.NewPCG(1, 2))
	key := func(n int) string { return fmt.Sprintf("TASK-%03d", n) }
	tasks := "tasks:\n"
	for n := 1; n <= 60; n++ {
		var after []string
		switch {
		case n == 1:
		case n <= 16:
			after = []string{key(1)}
		case n <= 50:
			after = []string{key(n - 4 - random.IntN(4)), key(n - 8 - random.IntN(8))}[:1+random.IntN(2)]
		default:
			after = []string{key(n - 1)}
		}
		tasks += fmt.Sprintf("  - {key: %s, title: Migrate the records of part %d, covers: [REQ-HI-001], "+
			"after: [%s], done_when: It is moved., check: test -e part-%[2]d}\n",
			key(n), n, strings.Join(after, ", "))
	}
	gate := p.Gate(tasks)
	address, _ := p.Dashboard()
	page := browsertest.Launch(t).Open(address + "#/items/" + gate.ID)
	page.Await(".box", "TASK-060")
	assert.Len(t, page.Texts(".box"), 60)

	critical := page.Texts(".box.critical .id")
	assert.Contains(t, gate.Brief, "Critical path: "+strings.Join(critical, " → ")+".")
	assert.Len(t, page.Texts("path.critical"), len(critical)-1)
	for _, width := range []int{1440, 800, 360} {
		page.Resize(width, 1300)
		awaitLayout(page)
		assert.Empty(t, browsertest.Value[[]string](page, unreadable), "at a width of %d", width)
		browsertest.Value[bool](page, `() => !document.querySelector("task-graph").scrollIntoView()`)
		shoot(t, page, fmt.Sprint("sixty-", width))
	}

	page.Press(".box", "TASK-055")
	assert.Equal(t, []string{"TASK-055"}, page.Texts(".children > :focus h3 .key"))
}
