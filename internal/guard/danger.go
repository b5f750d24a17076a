package guard

import (
	"path/filepath"
	"slices"
	"strings"
)

// Danger says why a command deserves a second look, or is empty.
func (e Effects) Danger() string {
	downloads := len(e.callsTo("curl"))+len(e.callsTo("wget")) > 0
	for _, call := range e.Calls {
		name, args := filepath.Base(call[0]), arguments(call[1:])
		verb, rest := args.subcommand("-C", "-c", "--git-dir", "--work-tree")
		forcedRef := slices.ContainsFunc(rest, func(arg string) bool { return strings.HasPrefix(arg, "+") })
		switch {
		case name == "rm" && args.has("-r", "-R", "--recursive"), name == "find" && slices.Contains(args, "-delete"):
			return "it deletes whole folders"
		case name == "git" && verb == "push" &&
			(forcedRef || rest.has("-f", "--force", "--force-with-lease", "--mirror", "-d", "--delete")):
			return "it overwrites history on a remote"
		case name == "git" && (verb == "reset" && rest.has("--hard") || verb == "clean" && rest.has("-f", "--force")):
			return "it throws away uncommitted work"
		case name == "sudo" || name == "doas" || name == "su":
			return "it runs as another user"
		case name == "chmod" && strings.HasSuffix(verb, "777"):
			return "it lets everyone write"
		case name == "eval", downloads && slices.Contains([]string{"sh", "bash", "zsh", "dash"}, name):
			return "it runs code that is not shown here"
		case name == "dd" || strings.HasPrefix(name, "mkfs"):
			return "it can overwrite a disk"
		case (name == "kill" || name == "pkill" || name == "killall") && slices.ContainsFunc(args, isKillSignal):
			return "it kills processes outright"
		}
	}
	return ""
}

func isKillSignal(arg string) bool {
	return arg == "-9" || strings.HasSuffix(strings.ToUpper(arg), "KILL")
}
