package guard

import (
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// PlainCalls returns the calls of a command line, if they are all that it does: words, quotes and globs, joined by
// pipes, &&, || or semicolons. Shell looks for what is forbidden and passes over what it cannot follow;
// what is to run unasked needs the opposite, so anything else makes a line not plain.
func PlainCalls(command, dir string, getenv func(string) string) (calls [][]string, plain bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil, false
	}
	words := (&shell{dir: dir, getenv: getenv, guessing: true}).expander()
	words.ReadDir2 = os.ReadDir
	plain = true
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil, *syntax.File, *syntax.BinaryCmd, *syntax.Word, *syntax.Lit:
		case *syntax.Stmt:
			plain = plain && !node.Background && !node.Coprocess
		case *syntax.SglQuoted:
			plain = plain && !node.Dollar
		case *syntax.DblQuoted:
			plain = plain && !node.Dollar
		case *syntax.Redirect:
			target := node.Word.Lit()
			discards := target == os.DevNull && (node.Op == syntax.RdrOut || node.Op == syntax.RdrAll)
			setsVariable := node.N != nil && node.N.Value != "1" && node.N.Value != "2" // as {PATH}>/dev/null does
			plain = plain && !setsVariable && (discards || node.Op == syntax.DplOut && (target == "1" || target == "2"))
		case *syntax.CallExpr:
			var call []string
			for field, err := range expand.FieldsSeq(words, node.Args...) {
				if plain = plain && err == nil && len(call) < maxFields && !strings.Contains(field, Unknown); !plain {
					break
				}
				call = append(call, field)
			}
			calls, plain = append(calls, call), plain && len(call) > 0 && !slices.ContainsFunc(node.Args, isUncertain)
		default:
			plain = false
		}
		return plain
	})
	return calls, plain && len(calls) > 0
}

// isUncertain reports a word that shells expand differently: braces, brackets, another user's home, or a glob for
// hidden names.
func isUncertain(word *syntax.Word) bool {
	var bare, whole strings.Builder
	_ = syntax.NewPrinter().Print(&whole, word) // a strings.Builder takes everything
	for _, part := range word.Parts {
		if literal, is := part.(*syntax.Lit); is {
			bare.WriteString(literal.Value)
		}
	}
	text := "/" + strings.NewReplacer(`"`, "", `'`, "", `\`, "").Replace(whole.String())
	hiddenGlob := strings.ContainsAny(bare.String(), "*?") && strings.Contains(strings.ReplaceAll(text, "/./", "/"), "/.")
	return hiddenGlob || strings.ContainsAny(bare.String(), "{[") ||
		strings.HasPrefix(text, "/~") && !strings.HasPrefix(text+"/", "/~/")
}

// FailsWithAny reports whether a command line fails when any of its calls does. A pipe, a semicolon or || hides a
// failure.
func FailsWithAny(command string) bool {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) != 1 {
		return false
	}
	for node := range syntax.Preorder(file) {
		joint, isJoint := node.(*syntax.BinaryCmd)
		statement, isStatement := node.(*syntax.Stmt)
		if isJoint && joint.Op != syntax.AndStmt || isStatement && (statement.Negated || statement.Background) {
			return false
		}
	}
	return true
}
