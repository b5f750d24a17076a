// Package manual generates the parts of docs/ that come from the code: the command reference, the
// settings, and each workflow's diagram and rules. A page marks the place of a block with two comments.
package manual

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/config"
	"prism/internal/markdown"
	"prism/lifecycle"
)

// Block is generated text, and where it belongs.
type Block struct{ Page, Name, Text string }

// Blocks generates them all.
func Blocks(root *cobra.Command, catalog lifecycle.Catalog) []Block {
	blocks := []Block{
		{"docs/commands.md", "commands", Commands(root)},
		{"docs/configuration.md", "settings", settings()},
	}
	for _, flow := range catalog {
		if flow.Tasks != nil {
			blocks = append(blocks, Block{"docs/rules.md", flow.Name + " task rules", flow.Tasks.RuleTable()})
		}
		blocks = append(blocks,
			Block{"docs/" + flow.Type + ".md", flow.Name + " diagram", flow.Diagram()},
			Block{"docs/rules.md", flow.Name + " rules", flow.RuleTable()})
	}
	return blocks
}

// Fill returns the page with the block's current text in its place, and whether that differs from what it has.
func (b Block) Fill(checkout string) (page string, stale bool, err error) {
	content, err := os.ReadFile(filepath.Join(checkout, b.Page))
	if err != nil {
		return "", false, err
	}
	opening, closing := "<!-- generated: "+b.Name+" -->\n", "<!-- end -->"
	before, rest, opened := strings.Cut(string(content), opening)
	_, after, closed := strings.Cut(rest, closing)
	if !opened || !closed {
		return "", false, fmt.Errorf("%s has no place for the %s: it needs %q and %q",
			b.Page, b.Name, strings.TrimSpace(opening), closing)
	}
	page = before + opening + b.Text + "\n" + closing + after
	return page, page != string(content), nil
}

// Write brings the block's page up to date.
func (b Block) Write(checkout string) error {
	page, stale, err := b.Fill(checkout)
	if err != nil || !stale {
		return err
	}
	return os.WriteFile(filepath.Join(checkout, b.Page), []byte(page), 0o644)
}

// Commands is the reference of every command, as Markdown.
func Commands(root *cobra.Command) string {
	root.InitDefaultCompletionCmd()
	return strings.TrimSpace(reference(root))
}

func reference(parent *cobra.Command) string {
	var out strings.Builder
	for _, cmd := range parent.Commands() {
		switch {
		case !cmd.IsAvailableCommand():
		case cmd.Name() == "completion":
			fmt.Fprintf(&out, "## `%s bash|zsh|fish|powershell`\n\n%s.\n\n", cmd.CommandPath(), cmd.Short)
		case cmd.HasAvailableSubCommands():
			out.WriteString(reference(cmd))
		default:
			out.WriteString(entry(cmd))
		}
	}
	return out.String()
}

func entry(cmd *cobra.Command) string {
	// What follows a blank line in a help text is a listing that another page holds.
	description, _, _ := strings.Cut(cmd.Long, "\n\n")
	if description == "" {
		description = cmd.Short + "."
	}
	text := fmt.Sprintf("## `%s %s`\n\n%s\n\n", cmd.Parent().CommandPath(), cmd.Use, description)
	if flags := cmd.NonInheritedFlags().FlagUsages(); flags != "" {
		text += "```\n" + flags + "```\n\n"
	}
	return text
}

func settings() string {
	code := func(values []string, separator string) string {
		if len(values) == 0 {
			return ""
		}
		return "`" + strings.Join(values, "`"+separator+"`") + "`"
	}
	var rows [][]string
	for _, key := range config.Keys {
		values := code(key.Choices, " or ")
		if key.List {
			values = "a list"
		}
		rows = append(rows, []string{"`" + key.Name + "`", string(key.Scope), values, code(key.Default, " "), key.Help})
	}
	return markdown.Table([]string{"Key", "File", "Values", "Default", "Meaning"}, rows)
}
