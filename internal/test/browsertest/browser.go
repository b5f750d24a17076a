//go:build browser

package browsertest

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const patience = time.Minute

// Page is a browser with one page. The test fails if a script throws, or breaks the content security policy.
type Page struct {
	*rod.Page
	t testing.TB
}

// Launch starts Chromium, or the program that CHROMIUM names. It can reach nothing but loopback.
func Launch(t testing.TB) *Page {
	t.Helper()
	binary, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	require.NoError(t, err, "install Chromium, or name it in CHROMIUM")
	home := t.TempDir()
	chromium := launcher.New().Bin(binary).Leakless(false).NoSandbox(os.Geteuid() == 0).UserDataDir(home).
		Env("HOME="+home, "PATH="+os.Getenv("PATH"), "LANG=C.UTF-8").
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").Set("no-proxy-server").Set("hide-scrollbars").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost")
	address, err := chromium.Launch()
	require.NoError(t, err)
	browser := rod.New().ControlURL(address).NoDefaultDevice()
	require.NoError(t, browser.Connect())
	t.Cleanup(func() {
		_ = browser.Close()
		chromium.Cleanup() // waits for it to end
	})
	tab, err := browser.Page(proto.TargetCreateTarget{})
	require.NoError(t, err)
	page := &Page{tab, t}
	page.failOnErrors()
	page.Resize(1440, 900)
	return page
}

func (p *Page) failOnErrors() {
	ctx, cancel := context.WithCancel(context.Background())
	var listening sync.WaitGroup
	listening.Go(p.Context(ctx).EachEvent(
		func(e *proto.RuntimeExceptionThrown) {
			p.t.Errorf("a script threw: %s", e.ExceptionDetails.Exception.Description)
		},
		func(e *proto.LogEntryAdded) {
			if e.Entry.Source == proto.LogLogEntrySourceSecurity {
				p.t.Errorf("the browser objects: %s", e.Entry.Text)
			}
		}))
	p.t.Cleanup(func() {
		cancel()
		listening.Wait()
	})
}

// Open goes to an address.
func (p *Page) Open(address string) *Page {
	p.t.Helper()
	_, err := proto.PageNavigate{URL: address}.Call(p) // Navigate would also press Stop
	require.NoError(p.t, err)
	return p
}

// Resize sets the size of the window, in CSS pixels.
func (p *Page) Resize(width, height int) {
	viewport := &proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1}
	require.NoError(p.t, p.SetViewport(viewport))
}

// Prefer sets the system's colour scheme: "light" or "dark".
func (p *Page) Prefer(scheme string) {
	features := []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	require.NoError(p.t, proto.EmulationSetEmulatedMedia{Features: features}.Call(p))
}

// Value runs a JavaScript function in the page.
func Value[T any](p *Page, function string, args ...any) T {
	p.t.Helper()
	result, err := p.Timeout(patience).Eval(function, args...)
	require.NoError(p.t, err)
	var value T
	require.NoError(p.t, result.Value.Unmarshal(&value))
	return value
}

// Texts gives the text of each visible element that matches a selector, with its white space made single.
func (p *Page) Texts(selector string) []string {
	p.t.Helper()
	return Value[[]string](p, `selector => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility())
		.map(e => (e.innerText ?? e.textContent).replace(/\s+/g, " ").trim())`, selector)
}

// Await waits until a visible element that matches a selector has a text in it.
func (p *Page) Await(selector, text string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		if texts := p.Texts(selector); len(texts) > 0 && strings.Contains(strings.Join(texts, "\n"), text) {
			return
		} else if time.Now().After(deadline) {
			require.Failf(p.t, "it did not appear", "%q in %s, which has %q, on a page with %q",
				text, selector, texts, p.Texts("body"))
		}
	}
}

// Press clicks with the mouse on the first visible element that matches a selector and has a text in it.
// It waits while something else, such as a dialog that is about to close, would take the click.
func (p *Page) Press(selector, text string) {
	p.t.Helper()
	p.Await(selector, text)
	at := Value[proto.Point](p, `async (selector, text) => {
		for (;; await new Promise(resolve => setTimeout(resolve, 20))) {
			const element = [...document.querySelectorAll(selector)]
				.find(e => e.checkVisibility() && e.innerText.includes(text));
			if (!element) continue;
			element.scrollIntoView({block: "center"});
			const box = element.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
			if (element.contains(document.elementFromPoint(x, y))) return {x, y};
		}
	}`, selector, text)
	require.NoError(p.t, p.Mouse.MoveTo(at))
	require.NoError(p.t, p.Mouse.Click(proto.InputMouseButtonLeft, 1))
}

// Write enters text where the focus is.
func (p *Page) Write(text string) { require.NoError(p.t, p.InsertText(text)) }

// Key presses a key.
func (p *Page) Key(key input.Key) { require.NoError(p.t, p.Keyboard.Type(key)) }

// TabTo presses Tab until the focus is on an element with a text in it.
func (p *Page) TabTo(text string) {
	p.t.Helper()
	const most = 60
	var passed []string
	for range most {
		p.Key(input.Tab)
		const focusedText = `() => document.activeElement.matches(":focus-visible") ? ` +
			`document.activeElement.innerText : ""`
		focused := Value[string](p, focusedText)
		if passed = append(passed, focused); strings.Contains(focused, text) {
			return
		}
	}
	assert.Failf(p.t, "the keyboard does not reach it", "%q is not among %q", text, passed)
}
