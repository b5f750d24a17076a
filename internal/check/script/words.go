// Package script reads a check as the bash that it is: what to run so that it means what its writer meant, whether it
// is a check at all, and which commands it holds. It works from the parsed command, and does no I/O.
package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// parsed is a check, or the code that a check gives to `bash -c`.
type parsed struct {
	text string
	file *syntax.File
	// functions holds the body of each function that it defines, and sets its calls of `set`.
	functions map[string]*syntax.Stmt
	sets      []*syntax.Stmt
}

func parse(text string) (*parsed, error) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, err
	}
	p := &parsed{text: text, file: file, functions: map[string]*syntax.Stmt{}}
	for node := range syntax.Preorder(file) {
		if function, is := node.(*syntax.FuncDecl); is && function.Name != nil {
			p.functions[function.Name.Value] = function.Body
		} else if stmt, is := node.(*syntax.Stmt); is && program(p.words(stmt)) == "set" {
			p.sets = append(p.sets, stmt)
		}
	}
	return p, nil
}

func offset(pos syntax.Pos) int { return int(pos.Offset()) }

// source is a node as it was written.
func (p *parsed) source(node syntax.Node) string {
	end := min(offset(node.End()), len(p.text))
	return p.text[min(offset(node.Pos()), end):end]
}

// unquote gives a word's text. expansion stands in for each part that only running the check can tell.
func unquote(parts []syntax.WordPart, inQuotes bool, expansion func(syntax.WordPart) string) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape(part.Value, inQuotes))
		case *syntax.SglQuoted:
			value := part.Value
			if part.Dollar {
				value, _, _ = expand.Format(&expand.Config{}, value, nil) // only arguments can be wrong
			}
			text.WriteString(value)
		case *syntax.DblQuoted:
			text.WriteString(unquote(part.Parts, true, expansion))
		default:
			text.WriteString(expansion(part))
		}
	}
	return text.String()
}

func unescape(text string, inQuotes bool) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!inQuotes || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

// word is a word without its quotes, and with its expansions as they were written.
func (p *parsed) word(word *syntax.Word) string {
	return unquote(word.Parts, false, func(part syntax.WordPart) string { return p.source(part) })
}

// words are those of a simple command, and none for any other statement.
func (p *parsed) words(stmt *syntax.Stmt) (words []string) {
	if call, is := stmt.Cmd.(*syntax.CallExpr); is {
		for _, arg := range call.Args {
			words = append(words, p.word(arg))
		}
	}
	return words
}

// program is the name of what a command runs. A project's own ./cat is not the system's, so it keeps its path.
func program(words []string) string {
	if len(words) == 0 {
		return ""
	}
	if folder, name := path.Split(words[0]); among(folder, "/bin/ /usr/bin/ /usr/local/bin/ /opt/homebrew/bin/") {
		return name
	}
	return words[0]
}

// among reports whether a word is in a list that spaces separate. Such lists cost nothing at start-up.
func among(word, list string) bool {
	for each := range strings.FieldsSeq(list) {
		if each == word {
			return true
		}
	}
	return false
}

func anyAmong(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return among(word, list) })
}

// hasShortOption reports whether a word such as -euo holds an option's letter.
func hasShortOption(word, letter string) bool {
	return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.Contains(word, letter)
}

// contains reports whether a node, or any within it, is of a type and passes a test.
func contains[T syntax.Node](root syntax.Node, test func(T) bool) bool {
	for node := range syntax.Preorder(root) {
		if typed, is := node.(T); is && test(typed) {
			return true
		}
	}
	return false
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }
