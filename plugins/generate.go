package plugins

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"text/template"

	"prism/internal/host"
)

// Generate returns all of the packaging. Files from other generators go in extra; those under PackDir are locked
// by the ownership file's digests.
func Generate(extra Files) Files {
	files := packaging(host.All)
	files[ownershipPath] = encode(describeOwnership(files, extra))
	maps.Copy(files, extra)
	return files
}

// packaging returns the marketplaces and plugins of the hosts.
func packaging(hosts []*host.Host) Files {
	files := Files{}
	for _, plugin := range Catalog {
		for _, skill := range plugin.All() {
			addSkill(files, plugin, skill)
		}
		if plugin.MCP {
			// The second is Cursor's.
			files[plugin.dir()+"/.mcp.json"], files[plugin.dir()+"/mcp.json"] = mcpServers(), mcpServers()
		}
	}
	for _, h := range hosts {
		if h.Package.Marketplace != "" {
			files[h.Package.Marketplace] = encode(marketplace(h))
		}
		for _, plugin := range Catalog {
			if h.Package.Manifest != "" {
				files[path.Join(plugin.dir(), h.Package.Manifest)] = encode(manifest(h, plugin))
			}
			name, content := hooks(h.Package.Hooks, plugin)
			files[name] = content
		}
	}
	return files
}

func addSkill(files Files, plugin Plugin, skill Skill) {
	templates, unlisted, policy := "skills.md.tmpl", "", ""
	if slices.Contains(plugin.Commands, skill) {
		templates, unlisted = "commands.md.tmpl", "disable-model-invocation: true\n"
		policy = "policy:\n  allow_implicit_invocation: false\n"
	}
	body := render(templates, skill.Flat, struct{ Protocol, StartFlag string }{protocolFlag(), skill.StartFlag})
	canonical := fmt.Appendf(nil, "---\nname: %s\ndescription: %q\n%s---\n\n%s\n",
		skill.Name, skill.Description, unlisted, body)
	files[plugin.skillPath(skill)] = canonical
	files[plugin.mirrorPath(skill)] = mirror(canonical, skill)
	files[path.Join(path.Dir(plugin.skillPath(skill)), "agents/openai.yaml")] = fmt.Appendf(nil,
		"interface:\n  display_name: %q\n  short_description: %q\n  default_prompt: %q\n%s",
		skill.Title, plugin.Tagline, defaultPrompt(plugin, skill), policy)
}

// mirror is a skill under its flat name, for the hosts in which three skills called lifecycle would collide.
func mirror(canonical []byte, skill Skill) []byte {
	return bytes.Replace(canonical, []byte("name: "+skill.Name+"\n"), []byte("name: "+skill.Flat+"\n"), 1)
}

func protocolFlag() string { return fmt.Sprintf("--protocol %d", Protocol) }

// render runs an embedded template. It can fail only through a mistake in the source, which any test shows.
func render[T any](file, name string, data T) []byte {
	var out bytes.Buffer
	if err := template.Must(template.ParseFS(source, "source/"+file)).ExecuteTemplate(&out, name, data); err != nil {
		panic(err)
	}
	return out.Bytes()
}

func encode[T any](value T) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return out.Bytes()
}
