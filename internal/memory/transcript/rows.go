package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"prism/internal/memory"
)

// longestRow bounds the memory that mining takes. A longer row is an image or a dump, and is skipped.
const longestRow = 4 << 20

// eachRow visits the rows of JSON from an offset on, each with the offset after it, and returns how far it got.
// It stops before a last line that the host is still writing.
func eachRow(path string, offset int64, visit func(row gjson.Result, end int64) bool) (int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return offset, err
	}
	defer file.Close()
	reader := bufio.NewReaderSize(io.NewSectionReader(file, offset, 1<<62), 64<<10)
	var line []byte
	for end := offset; ; {
		piece, err := reader.ReadSlice('\n')
		if end += int64(len(piece)); end-offset <= longestRow {
			line = append(line, piece...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil && !errors.Is(err, io.EOF) {
			return offset, err
		}
		text := bytes.TrimPrefix(line, []byte("\uFEFF"))
		valid := end-offset <= longestRow && gjson.ValidBytes(text)
		if !valid && err != nil {
			return offset, nil
		}
		if offset, line = end, line[:0]; valid && !visit(gjson.ParseBytes(text), end) {
			return offset, nil
		}
	}
}

// readMessage reads a row of Claude Code or Cursor.
func readMessage(row gjson.Result, root string) (found []memory.Observation) {
	role := row.Get("type").Str + row.Get("role").Str
	byPerson := strings.HasPrefix(role, "user")
	if !byPerson && !strings.HasPrefix(role, "assistant") ||
		row.Get("isMeta").Bool() || row.Get("isCompactSummary").Bool() {
		return nil
	}
	for _, block := range row.Get("message.content").Array() {
		switch block.Get("type").Str {
		case "tool_use":
			found = append(found, called(block.Get("name").Str, block.Get("id").Str, block.Get("input"), root))
		case "tool_result":
			result := memory.Observation{
				Event: memory.ToolEnd, Call: block.Get("tool_use_id").Str, Text: textOf(block.Get("content")),
			}
			if block.Get("is_error").Bool() {
				result.Event = memory.ToolRejected
			}
			found = append(found, result)
		default:
			found = append(found, spoken(byPerson && !row.Get("isSidechain").Bool(), textOf(block)))
		}
	}
	return found
}

func readCodex(row gjson.Result, root string) []memory.Observation {
	if row.Get("type").Str != "response_item" { // the events repeat these
		return nil
	}
	item := row.Get("payload")
	switch role, name, call := item.Get("role").Str, item.Get("name").Str, item.Get("call_id").Str; item.Get("type").Str {
	case "message":
		text := textOf(item.Get("content"))
		if role == "assistant" || role == "user" && !strings.HasPrefix(text, "# AGENTS.md instructions") {
			return []memory.Observation{spoken(role == "user", text)}
		}
	case "function_call":
		return []memory.Observation{called(name, call, gjson.Parse(item.Get("arguments").Str), root)}
	case "custom_tool_call":
		return []memory.Observation{called(name, call, item.Get("input"), root)}
	case "function_call_output", "custom_tool_call_output":
		return []memory.Observation{{Event: memory.ToolEnd, Call: call, Text: textOf(item.Get("output"))}}
	}
	return nil
}

func called(tool, call string, input gjson.Result, root string) memory.Observation {
	return memory.Observation{Event: memory.ToolStart, Tool: tool, Call: call, Text: memory.ToolInput(input, root)}
}

// spoken leaves out what a host says in the person's name, which it wraps in a tag.
func spoken(byPerson bool, text string) memory.Observation {
	if !byPerson {
		return memory.Observation{Event: memory.AssistantText, Text: text}
	}
	if _, query, wrapped := strings.Cut(text, "<user_query>"); wrapped {
		text, _, _ = strings.Cut(query, "</user_query>")
	} else if text = strings.TrimSpace(text); strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">") {
		text = ""
	}
	text = strings.TrimSpace(text)
	return memory.Observation{Event: memory.Said(text), Text: text}
}

// textOf is a string, or the text of a block or of a list of them.
func textOf(content gjson.Result) string {
	var parts []string
	for _, block := range content.Array() {
		parts = append(parts, block.Str+block.Get("text").Str)
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}
