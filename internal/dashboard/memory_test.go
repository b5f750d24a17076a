//go:build browser

package dashboard_test

import (
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/memory"
	"prism/internal/test/browsertest"
	"prism/internal/test/testkit"
)

func TestBrowserSearchesAndEditsTheMemory(t *testing.T) {
	p := testkit.Empty(t)
	address, _ := p.Dashboard()
	page := browsertest.Launch(t).Open(address + "#/memory")
	page.Await("#engrams", "Nothing has been learned yet.")
	page.Prefer("light")
	page.Press("#theme", "")
	page.Await("html[style*='color-scheme: dark']", "Memory")
	learn(p)
	page.Await("#engrams", "Staging is rebuilt")
	assert.NotContains(t, request(t, address+"api/memory", "").body, "registry-secret")
	m := memoryOf(p)
	stored := func(id string) memory.Engram {
		engram, err := m.Get(t.Context(), id)
		require.NoError(t, err)
		return engram
	}
	found, err := m.Search(t.Context(), "cents", 1)
	require.NoError(t, err)
	cents := found[0].ID

	page.Key(input.Slash)
	page.Write("cents")
	page.Await(".tabs:not(:has([aria-pressed=true])) + #engrams", "integer cents")
	assert.Len(t, page.Texts(".engram"), 1)
	page.Press("summary", "integer cents")
	page.Await(".trend [aria-label^='From 0.8 on']", "today")
	page.Press(".engram button", "Pin")
	page.Await(".engram summary", "pinned")
	page.Await(".trend svg", "today")
	assert.True(t, stored(cents).Pinned)

	page.Press(".engram button", "Correct")
	page.Write("Mostly: ")
	page.Press("dialog button", "Replace")
	page.Await(".statement", "Mostly:")
	assert.Equal(t, memory.Archived, stored(cents).State)

	page.Press(".tabs button", "Active")
	page.Press("[data-scope=global] summary", "imperative")
	page.Press("[data-scope=global] button", "Forget")
	page.Await(".tabs", "Archived 2")
	page.Press(".tabs button", "Archived")
	page.Press("[data-scope=global] summary", "imperative")
	page.Press("[data-scope=global] button", "Restore")
	page.Await(".tabs", "Archived 1")

	page.Press(".tabs button", "Proposed")
	page.Press("summary", "proposed")
	page.Press(".engram button", "Accept")
	page.Await("#engrams", "Nothing is proposed.")

	other := m.Of(memory.Project{ID: "other", Name: "billing"})
	defer other.Close()
	_, err = other.Teach(t.Context(), memory.Lesson{Text: "Invoices are never deleted"})
	require.NoError(t, err)
	page.Press(".tabs button", "Active")
	page.Await("select", "billing")
	page.MustElement("select").MustSelect("billing")
	page.Await("[data-scope=project]", "In billing")
	assert.Equal(t, []string{"Invoices are never deleted", "Write commit subjects in the imperative"},
		page.Texts(".statement"))
}
