package script

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// innerCode is what a command gives to a shell of its own, with -c or as a here-document.
type innerCode struct {
	*parsed
	shell   *syntax.Word
	errexit bool
	// replace puts other code in its place.
	replace func(code string) edit
}

// innerCode is nil for any other statement, and for code that does not parse.
func (p *parsed) innerCode(stmt *syntax.Stmt) *innerCode {
	words := unwrap(Command{Words: p.words(stmt)}).Words
	if !among(program(words), shells) {
		return nil
	}
	args := stmt.Cmd.(*syntax.CallExpr).Args
	args = args[len(args)-len(words):]
	code, text := &innerCode{shell: args[0]}, ""
	if at := shellCode(words); at > 0 {
		words = words[:at]
		text, code.replace = p.codeInWord(args[at])
	} else if operand, _ := shellOperand(words); operand == len(words) && !anyAmong(words, "-n") {
		text, code.replace = p.codeInHereDocument(stmt)
	}
	if code.parsed, _ = parse(text); code.parsed == nil || text == "" {
		return nil
	}
	code.errexit = errexitAfter(words, "") == "-"
	return code
}

// codeInWord has a name stand in for each expansion of the outer shell, until the code is put back.
func (p *parsed) codeInWord(word *syntax.Word) (string, func(string) edit) {
	var expansions []string
	text := unquote(word.Parts, false, func(part syntax.WordPart) string {
		name := fmt.Sprintf("__prism_expansion_%d_%d_", len(p.text), offset(part.Pos()))
		expansions = append(expansions, name, `'"`+p.source(part)+`"'`)
		return name
	})
	return text, func(code string) edit {
		return replacing(word, strings.NewReplacer(expansions...).Replace(singleQuoted(code)))
	}
}

// codeInHereDocument takes only a document with a quoted delimiter: the outer shell would expand any other.
func (p *parsed) codeInHereDocument(stmt *syntax.Stmt) (string, func(string) edit) {
	i := slices.IndexFunc(stmt.Redirs, func(redirect *syntax.Redirect) bool {
		return redirect.Hdoc != nil && redirect.N == nil && p.source(redirect.Word) != p.word(redirect.Word)
	})
	if i < 0 {
		return "", nil
	}
	from, text := offset(stmt.Redirs[i].Hdoc.Pos()), strings.TrimRight(stmt.Redirs[i].Hdoc.Lit(), "\t\n")
	if !strings.HasPrefix(p.text[min(from, len(p.text)):], text) {
		return "", nil
	}
	return text, func(code string) edit { return edit{from, from + len(text), code} }
}

func replacing(word *syntax.Word, text string) edit {
	return edit{offset(word.Pos()), offset(word.End()), text}
}

// shell rewrites the code that a statement gives to a shell.
func (r *rewriter) shell(stmt *syntax.Stmt, in setting) {
	code := r.innerCode(stmt)
	if code == nil {
		return
	}
	inner := rewriter{parsed: code.parsed}
	rewritten := inner.rewrite(in)
	if rewritten == code.text {
		return
	}
	if inner.needsBash && program([]string{r.word(code.shell)}) != "bash" {
		// Debian's sh has no PIPESTATUS. This is what macOS calls sh.
		r.edits = append(r.edits, replacing(code.shell, "bash --posix -O xpg_echo"))
	}
	r.edits = append(r.edits, code.replace(rewritten))
}
