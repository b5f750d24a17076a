// Package pack generates Prism's agents for Callee, and carries the generated copy in callee/prism.
package pack

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"prism/lifecycle/view"
)

// The agents that can be run.
const (
	// LifecycleRoot does the one step that an Envelope names.
	LifecycleRoot = "prism/lifecycle"
	// DirectRoot takes a request or an ID from a person, and loops until Prism stops it.
	DirectRoot = "prism/run"
	// ErrandRoot answers a request that is no step of the lifecycle.
	ErrandRoot = "prism/errand"
)

// DefaultProvider is the one in the generated files.
const DefaultProvider = "codex"

//go:embed callee
var generated embed.FS

// Provider says which model the Roles use. Callee takes it from their files alone.
type Provider struct {
	Type    string `json:"type"`
	Model   string `json:"model,omitempty"`
	Timeout string `json:"timeout,omitempty"`
	// Mode and ExtraArgs can let a provider edit without asking, since Callee answers all its requests alike.
	Mode      string   `json:"mode,omitempty"`
	ExtraArgs []string `json:"extraArgs,omitempty"`
	// AllowAll makes that answer yes.
	AllowAll bool `json:"-"`
}

// CodexEdits is the argument with which Callee's bridge lets Codex write in the project.
const CodexEdits = "--sandbox=workspace-write"

// The providers in the generated files, of the Roles that read and of those that edit.
var (
	DefaultReader = Provider{Type: DefaultProvider, Timeout: "30m"}
	DefaultEditor = Provider{Type: DefaultProvider, Timeout: "30m", ExtraArgs: []string{CodexEdits}}
)

// lines are the provider's part of a Role. They state the permissions, since Callee's default is to ask on a terminal.
func (p Provider) lines() string {
	permission := "deny"
	if p.AllowAll {
		permission = "allow"
	}
	encoded, _ := json.Marshal(p) // JSON is YAML too
	return "  provider: " + string(encoded) + "\n  permissions: {mode: " + permission + "}\n"
}

// Write makes an empty folder a root of Callee's agents, with these providers in the Roles that read and that edit.
func Write(root string, reader, editor Provider) error {
	providers := strings.NewReplacer(DefaultReader.lines(), reader.lines(), DefaultEditor.lines(), editor.lines())
	for name, content := range filesIn(generated, "callee") {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(providers.Replace(content)), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Envelope is the message for LifecycleRoot. Only its first two lines choose the Role, so no brief can.
func Envelope(step view.Step, brief string) string {
	return fmt.Sprintf("ROUTE=%s\nSTEP=%s\nITEM_ID=%s\nITEM_TYPE=%s\nBEADS_CONTEXT:\n%s",
		step.Type, step.Step, step.ID, step.Type, brief)
}

// filesIn reads the files below an embedded folder, which cannot fail.
func filesIn(embedded embed.FS, dir string) map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(embedded, dir, func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			content, _ := embedded.ReadFile(name)
			files[strings.TrimPrefix(name, dir+"/")] = string(content)
		}
		return nil
	})
	return files
}
