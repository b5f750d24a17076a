package plugins

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"prism/internal/host"
	"prism/internal/typed"
)

// Limits past which some host drops a text, or the skill that has it.
const (
	maxDescription   = 1024
	maxDefaultPrompt = 128
	maxTagline       = 30
)

// checkSchemas reads the files as the hosts would, so it also catches a mistake in the source.
func (c *checker) checkSchemas() {
	for _, h := range host.All {
		if h.Package.Marketplace == "" {
			continue
		}
		market := c.parse(h.Package.Marketplace)
		c.checkObject(h.Package.Marketplace, h, market, h.Package.MarketplaceFields)
		for _, entry := range market.Get("plugins").Array() {
			c.checkObject(h.Package.Marketplace, h, entry, h.Package.EntryFields)
		}
		for _, plugin := range Catalog {
			name := path.Join(plugin.dir(), h.Package.Manifest)
			c.checkObject(name, h, c.parse(name), h.Package.ManifestFields)
		}
	}
	for _, plugin := range Catalog {
		for _, skill := range plugin.All() {
			c.checkFrontMatter(plugin.skillPath(skill))
			c.checkFrontMatter(plugin.mirrorPath(skill))
		}
	}
}

func (c *checker) checkObject(file string, h *host.Host, value gjson.Result, fields []string) {
	if !value.Exists() {
		return
	}
	value.ForEach(func(key, _ gjson.Result) bool {
		if !slices.Contains(fields, key.Str) {
			c.report(file, editSource, "breaks the schema for %s: the field %q is not allowed", h.Title, key.Str)
		}
		return true
	})
	for _, field := range fields {
		if !value.Get(field).Exists() {
			c.report(file, editSource, "breaks the schema for %s: the field %q is missing", h.Title, field)
		}
	}
	for _, version := range []gjson.Result{value.Get("version"), value.Get("metadata.version")} {
		if version.Exists() && version.String() != Version {
			c.report(file, "set Version in plugins/catalog.go, and "+regenerate,
				"has version %s, but the plugins are at %s", version, Version)
		}
	}
	c.checkLength(file, "shortDescription", value.Get("interface.shortDescription").Str, maxTagline)
	for _, prompt := range value.Get("interface.defaultPrompt").Array() {
		c.checkLength(file, "defaultPrompt", prompt.Str, maxDefaultPrompt)
	}
}

func (c *checker) checkFrontMatter(file string) {
	content := c.read(file)
	if content == nil {
		return
	}
	var matter struct{ Name, Description string }
	lines, _, _ := typed.FrontMatter(string(content)) // without one, the decoder finds nothing
	switch err := yaml.NewDecoder(strings.NewReader(strings.Join(lines, "\n"))).Decode(&matter); {
	case err != nil:
		c.report(file, editSource, "has no front matter that hosts can read: %v", err)
	case matter.Name != path.Base(path.Dir(file)):
		c.report(file, editSource, "is named %q, unlike its folder", matter.Name)
	case matter.Description == "":
		c.report(file, editSource, "has no description, so Codex would not load it")
	}
	c.checkLength(file, "description", matter.Description, maxDescription)
}

func (c *checker) checkLength(file, field, text string, limit int) {
	if length := utf8.RuneCountInString(text); length > limit {
		c.report(file, "shorten it in plugins/catalog.go", "has a %s of %d characters; hosts take %d", field, length, limit)
	}
}
