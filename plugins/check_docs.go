package plugins

import (
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"prism/internal/prose"
)

// Command describes a command of the binary, for checking what the documents say of it.
type Command struct {
	// Flags holds the long and short forms, dashes included, of its own and its inherited flags.
	Flags       []string
	Subcommands map[string]Command
}

// oldestCalleeMinor is the oldest Callee, 0.N, that has the Router which the pack needs.
const oldestCalleeMinor = 19

var (
	// prismCall captures a call's words, up to a pipe, a redirection, a comment or a gap before a description.
	prismCall     = prose.Pattern(`(?:^|^\$ |&& |\| |; |run: )(?:bin/)?prism((?: [^ #<>&|;][^ ;]*)+)`)
	quotedText    = prose.Pattern(`"[^"]*"|'[^']*'`)
	flagName      = prose.Pattern(`(?:^|[\[|])(--?[a-zA-Z][\w-]*)`)
	commandName   = prose.Pattern(`^[a-z][a-z|-]*$`)
	invocation    = prose.Pattern(`^[/$]prism(?:-[a-z-]+|[a-z-]*:[a-z-]+)(?: |$)`)
	calleeVersion = prose.Pattern("(?i)callee[ `*]+v?0\\.(\\d+)")
)

func (c *checker) checkDocs(commands Command) {
	for _, plugin := range Catalog {
		for _, skill := range plugin.All() {
			c.checkCalls(plugin.skillPath(skill), parsePage(string(c.read(plugin.skillPath(skill)))), commands)
		}
	}
	for _, name := range append(filesIn(c.root, "docs"), "README.md") {
		if path.Ext(name) != ".md" {
			continue
		}
		content := c.read(name)
		if content == nil {
			c.report(name, "restore it", "is missing")
		}
		p := parsePage(string(content))
		c.checkLinks(name, p)
		c.checkCalls(name, p, commands)
		c.checkInvocations(name, p)
		c.checkCalleeAdvice(name, p, string(content))
		for _, diagram := range p.diagrams {
			kind, _, _ := strings.Cut(diagram.text, " ")
			if (kind == "flowchart" || kind == "graph") && diagram.text != "flowchart TB" {
				c.report(diagram.in(name), "use `flowchart TB`, which stays readable on a narrow page",
					"has a diagram drawn as `%s`", diagram.text)
			}
		}
	}
}

func (f fragment) in(file string) string { return fmt.Sprintf("%s:%d", file, f.line) }

func (c *checker) checkLinks(name string, p page) {
	for _, link := range p.links {
		address, err := url.Parse(link.text)
		if err != nil || address.Scheme != "" {
			continue
		}
		target := name
		if address.Path != "" {
			target = path.Join(path.Dir(name), address.Path)
		}
		if _, err := fs.Stat(c.root, target); err != nil {
			c.report(link.in(name), "correct or remove the link", "has a dead link: there is no %s", target)
		} else if address.Fragment != "" && path.Ext(target) == ".md" &&
			!parsePage(string(c.read(target))).anchors[address.Fragment] {
			c.report(link.in(name), "correct the link, or restore the heading",
				"has a dead link: %s has no heading #%s", target, address.Fragment)
		}
	}
}

func (c *checker) checkCalls(name string, p page, root Command) {
	for _, code := range p.code {
		text := quotedText().ReplaceAllString(strings.ReplaceAll(code.text, `\|`, "|"), "TEXT")
		for _, call := range prismCall().FindAllStringSubmatch(text, -1) {
			if problem, known := root.misuse("prism", strings.Fields(call[1])); problem != "" {
				c.report(code.in(name), "see `"+known+" --help`", "%s", problem)
			}
		}
	}
}

// misuse says what is wrong with the words that follow a command, and how much of the command is right.
// A word may list alternatives, as in generate|check.
func (c Command) misuse(name string, words []string) (problem, known string) {
	for i, word := range words {
		for _, flag := range flagName().FindAllStringSubmatch(word, -1) {
			if !slices.Contains(c.Flags, flag[1]) {
				return fmt.Sprintf("names the flag %s, which `%s` does not have", flag[1], name), name
			}
		}
		if len(c.Subcommands) == 0 || i > 0 || !commandName().MatchString(word) {
			continue
		}
		for choice := range strings.SplitSeq(word, "|") {
			subcommand, exists := c.Subcommands[choice]
			if !exists {
				return fmt.Sprintf("names the command `%s %s`, which does not exist", name, choice), name
			}
			if problem, known := subcommand.misuse(name+" "+choice, words[1:]); problem != "" {
				return problem, known
			}
		}
		break
	}
	return "", ""
}

func (c *checker) checkInvocations(name string, p page) {
	known := invocations()
	for _, code := range p.code {
		switch used := strings.TrimSpace(invocation().FindString(code.text)); {
		case used == "":
		case !slices.Contains(known, used):
			c.report(code.in(name), "use one from docs/plugins.md", "names the skill %s, which does not exist", used)
		case used == code.text && slices.Contains(p.examples, code):
			c.report(code.in(name), "add a request in plain words", "has an example of %s without a request", used)
		}
	}
}

// checkCalleeAdvice catches advice that would fail with Callee, or that shows users its inner workings.
func (c *checker) checkCalleeAdvice(name string, p page, content string) {
	for _, match := range calleeVersion().FindAllStringSubmatch(content, -1) {
		if minor, _ := strconv.Atoi(match[1]); minor < oldestCalleeMinor {
			c.report(name, fmt.Sprintf("name 0.%d.0 or later", oldestCalleeMinor),
				"names Callee 0.%d, which cannot run the pack", minor)
		}
	}
	for _, code := range p.examples {
		if strings.Contains(code.text, "callee agent import") && !strings.Contains(code.text, "--force") {
			c.report(code.in(name), "add --force", "imports the pack without --force, which keeps a stale copy")
		}
	}
	if name == "README.md" && strings.Contains(content, "ROUTE=") {
		c.report(name, "show a plain request instead", "shows Callee's internal envelope (ROUTE=)")
	}
}
