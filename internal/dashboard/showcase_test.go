//go:build browser

package dashboard_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/memory"
	"prism/internal/skills"
	"prism/internal/test/browsertest"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

var shots = flag.String("shots", "", "save a screenshot of each page in this folder")

func shoot(t *testing.T, page *browsertest.Page, name string) {
	if *shots != "" {
		image, err := page.Screenshot(false, nil)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(*shots, name+".png"), image, 0o644))
	}
}

func start(p *testkit.Project, request string, flags ...string) view.Step {
	return p.Step(append([]string{"lifecycle", "start", request}, flags...)...)
}

// secondGate is a Story that was sent back once, and has come to its gate again.
func secondGate(p *testkit.Project) view.Step {
	fixture := p.In(filepath.Join(testkit.Checkout(), "internal/dashboard/testdata"))
	plan := fixture.Read("first-plan.yaml")
	gate := p.Submit(start(p, "Export the order report as CSV"), fixture.Read("requirements.yaml")+plan)
	return p.Submit(p.Step("refine", gate.ID, "Stream the rows."), strings.NewReplacer(
		"The report is built in memory and then written.", "Rows stream from the cursor to the writer, 1,000 at a time.",
		"checks:",
		"  - {key: TASK-007, title: Hold memory flat at a million orders, covers: [REQ-CSV-003], after: [TASK-003], "+
			"done_when: The peak is under 50 MB., check: go test ./report -run TestPeakMemory}\nchecks:").Replace(plan))
}

// learn fills the memory, over the last three months.
func learn(p *testkit.Project) {
	ctx, m := p.T.Context(), memoryOf(p)
	for i, lesson := range []memory.Lesson{
		{Text: "Keep money in integer cents, never in floats"},
		{Text: "Run `make generate` after changing a query"},
		{Text: "Write commit subjects in the imperative", Scope: memory.Global},
	} {
		m.Now = func() time.Time { return time.Now().AddDate(0, 0, -90+40*i) }
		_, err := m.Teach(ctx, lesson)
		require.NoError(p.T, err)
	}
	_, err := m.Remember(ctx, "Staging is rebuilt every night at 02:00 UTC")
	require.NoError(p.T, err)
	_, err = m.Record(ctx, "A deadlock in the tests means two of them share a schema", memory.ErrorRecipe)
	require.NoError(p.T, err)
	registry := skills.Registry{Name: "team", URL: "https://skills.example.com", Writable: true}
	require.NoError(p.T, skills.Add(registry, "registry-secret"))
}

// faults lists what sticks out of the window, and text whose contrast with its background is below WCAG's 4.5.
const faults = `() => {
	const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
	const canvas = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
	const luminance = (...colours) => {
		for (canvas.fillStyle of colours) canvas.fillRect(0, 0, 1, 1);
		const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data]
			.map(c => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const behind = e => e ? [...behind(e.parentElement), getComputedStyle(e).backgroundColor] : [];
	for (const e of document.body.querySelectorAll("*")) {
		if (!e.checkVisibility() ||
			![...e.childNodes].some(node => node.nodeType === Node.TEXT_NODE && node.data.trim())) continue;
		const text = luminance(getComputedStyle(e).color), back = luminance(...behind(e));
		if (Math.max(text / back, back / text) < 4.5) faults.push("faint: " + e.textContent);
		if (e.getBoundingClientRect().right > innerWidth) faults.push("cut off: " + e.textContent);
		if (e.matches("button") && e.scrollWidth > e.clientWidth + 1) faults.push("too narrow: " + e.textContent);
	}
	return faults;
}`

func TestBrowserShowsEveryPageInLightDarkAndOnAPhone(t *testing.T) {
	p := testkit.New(t)
	learn(p)
	plan := testkit.Spec + testkit.Design
	done := p.Finish(p.Approve(p.Submit(start(p, "Greet people by name", "--light"), plan+testkit.Tasks(1))))
	gate := secondGate(p)
	start(p, "Retry failed webhooks with backoff")
	p.Submit(start(p, "Let customers reorder with one click"), testkit.Spec)
	p.Submit(start(p, "Show prices in the customer's currency"), `questions: ["Which exchange rate applies to a refund?"]`)
	epic := p.Approve(p.Submit(start(p, "Move checkout to the new payment provider", "--epic"), plan+`stories:
  - {key: STORY-001, title: Take card payments, request: Take card payments., covers: [REQ-HI-001]}
  - {key: STORY-002, title: Refund through the new provider, request: Refund., covers: [REQ-HI-001], `+
		`after: [STORY-001]}`))
	const repair = "{verdict: repair, findings: [{severity: major, text: It greets nobody.}]}"
	step := p.Submit(p.Implement(p.Approve(p.Submit(epic, plan+testkit.Tasks(2)))), repair)
	p.Write(testkit.Part(step.Task), "hello\nworld\n")
	step = p.Submit(p.Submit(step, testkit.Did), testkit.Accept)

	address, _ := p.Dashboard()
	page := browsertest.Launch(t)
	for _, view := range []struct {
		name, path, open string
		shows            [][2]string
	}{
		{name: "board", shows: [][2]string{
			{"#yours .gate", "Export the order report"}, {"#yours .input", "Show prices"}, {"#waiting", "2"},
			{"[data-phase=specify]", "new provider waits its turn"},
			{"[data-phase=design]", "reorder"}, {"[data-phase=apply]", "implement TASK-002 1/2 Tasks"},
			{"[data-phase=delivery]", "delivering " + step.ID}, {".ended", "finished Greet people by name"},
		}},
		{name: "gate", path: "items/" + gate.ID, shows: [][2]string{
			{"[aria-current=step]", "Human gate"}, {".tab .panel:first-child h2", "What changed since you sent it back"},
			{".delta .added", "+Rows stream"}, {".prose code", "RowWriter"}, {".prose li", "Commas and quotes"},
			{".commands", "at the end go vet ./..."}, {".children", "Manual check only Download a report"},
			{".box.critical .id", "TASK-001\nTASK-002\nTASK-005\nTASK-006"}, {"#digest", gate.Digest},
		}},
		{name: "epic", path: "items/" + step.Epic, shows: [][2]string{
			{".box.current", "STORY-001"}, {".notice", "Now delivering Take card payments"},
		}},
		{name: "story", path: "items/" + step.ID, shows: [][2]string{
			{"[aria-current=step]", "Apply implement TASK-002"},
			{".box.closed", "TASK-001"}, {".title", "Approved by Dev (terminal)"},
		}},
		{name: "proof", path: "items/" + done.ID + "/proof", shows: [][2]string{
			{"tbody tr", "REQ-HI-001 TASK-001 Write part 1 grep -q hello task-001.txt passed; proven"},
			{".proven", "proven"}, {".facts", "The parts say hello."},
		}},
		{name: "committed", path: "items/" + done.ID + "/diff", shows: [][2]string{
			{".file .added", "+hello from " + done.ID},
		}},
		{name: "diff", path: "items/" + step.ID + "/diff", shows: [][2]string{
			{".file .added", "+world"}, {".file .removed", "-hello from " + done.ID},
		}},
		{name: "history", path: "items/" + step.ID + "/history", shows: [][2]string{
			{"#rounds", "TASK-001 2 rounds"}, {"#times", "s Verify –"},
			{"tbody tr", "reject TASK-001 review → implement [major] It greets nobody."},
		}},
		{name: "memory", path: "memory", open: "Keep money", shows: [][2]string{
			{"[data-scope=project]", "Staging is rebuilt"}, {"[data-scope=global]", "imperative"}, {".trend svg", "today"},
			{"aside", "Preference 3"}, {".registries", "team default https://skills.example.com http · writable · token ••••"},
		}},
	} {
		page.Open(address + "#/" + view.path)
		if view.open != "" {
			page.Press("summary", view.open)
		}
		for _, shown := range view.shows {
			page.Await(shown[0], shown[1])
		}
		backgrounds := map[string]bool{}
		for _, window := range []struct {
			scheme        string
			width, height int
		}{{"light", 360, 740}, {"dark", 1440, 900}, {"light", 1440, 900}} {
			page.Prefer(window.scheme)
			page.Resize(window.width, window.height)
			awaitLayout(page)
			name := fmt.Sprint(view.name, "-", window.scheme, "-", window.width)
			assert.Empty(t, browsertest.Value[[]string](page, faults), name)
			backgrounds[browsertest.Value[string](page, `() => getComputedStyle(document.body).backgroundColor`)] = true
			shoot(t, page, name)
		}
		assert.Len(t, backgrounds, 2, "light and dark differ")
	}
}

// awaitLayout waits for the frames in which the page answers a new size.
func awaitLayout(page *browsertest.Page) {
	const threeFrames = `async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame); return true }`
	browsertest.Value[bool](page, threeFrames)
}
