package host

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// Call is a call of any tool, as the host reports it.
type Call struct {
	ID, Name string
	Input    gjson.Result
}

// ToolDir is the folder that the tool call's relative paths start from. It may have to read the transcript.
func (e Event) ToolDir() string {
	dir := e.Tool.Dir
	if e.Host.workdir != nil && e.Tool.Command != "" && e.Call.ID != "" {
		dir = e.Host.workdir(e.Turn.Transcript, e.Call.ID)
	}
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(e.Dir, dir)
}

// Tool is what a tool call is about to do. It is empty for a tool that neither writes nor runs anything.
type Tool struct {
	// Command is a shell line, and Dir the folder that the call names for it.
	Command, Dir string
	Patch        string
	Paths        []string
}

func toolOf(name string, input gjson.Result) Tool {
	if i := strings.LastIndex(name, "__"); i >= 0 { // an MCP server's tool
		if name = name[i+2:]; !strings.HasSuffix(name, "_file") {
			return Tool{}
		}
	}
	switch normalizeName(name) {
	case "bash", "shell", "monitor":
		return Tool{Command: input.Get("command").Str, Dir: firstValue(input, "workdir", "working_directory", "cwd").Str}
	case "write", "edit", "multiedit", "notebookedit", "create",
		"applypatch", "patch", "writefile", "editfile", "movefile":
		tool := Tool{Patch: input.Str + firstValue(input, "command", "patchText", "patch", "input").Str}
		for _, key := range []string{"file_path", "filePath", "notebook_path", "path", "source", "destination"} {
			if path := input.Get(key).Str; path != "" {
				tool.Paths = append(tool.Paths, path)
			}
		}
		return tool
	}
	return Tool{}
}
