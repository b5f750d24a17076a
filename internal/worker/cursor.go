package worker

import "os"

// Cursor installs as both `agent` and `cursor-agent`; only the second name cannot be another program's.
var cursor = hostCLI{
	name: "cursor", program: "cursor-agent", invoke: invokeCursor, read: readClaude,
	advice: "If it asks for trust, start `cursor-agent` in this folder once, and answer it there.",
}

func invokeCursor(work assignment) program {
	args := []string{"--print", "--output-format=json"}
	// Trust lets a repository's hooks and permissions in, so it is the person's to give. An empty folder has none.
	if entries, err := os.ReadDir(work.Dir); err == nil && len(entries) == 0 {
		args = append(args, "--trust")
	}
	switch {
	case work.bypass:
		args = append(args, "--force", "--sandbox=enabled")
	case work.Access == Write:
		// Edits in the project, and commands that the sandbox can run, need no approval.
		args = append(args, "--sandbox=enabled")
	default:
		args = append(args, "--mode=ask")
	}
	return program{args: args, stdin: work.Prompt()}
}
