package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prism/internal/prose"
)

// Program is the bash code to run for a check. It fails if any statement does, unless the check itself deals with that
// failure, and a trailing filter such as `tail` does not decide a pipeline's status.
//
// It is the check's own text with insertions, so here-documents and line numbers stay as they are. The insertions use
// nothing newer than bash 3.2. `set -e` and `pipefail` would not do: the first passes over `! cmd` and `a && b`, and
// stops at `cmd; test $? -eq 1`; the second fails `cmd | grep -q error`.
func Program(check string) string {
	p, err := parse(check)
	if err != nil {
		return "set -e\n" + check // bash will say what is wrong
	}
	r := rewriter{parsed: p}
	return r.rewrite(setting{leave: "exit", namesFailure: true})
}

// setting is what surrounds a statement.
type setting struct {
	// leave is the command that gives up after a failure. It is empty where the check goes on to handle the failure.
	leave string
	// condition is set after `if` or `!`, where a failure is an answer, and bash's own rules hold.
	condition bool
	// captured is set where the output goes to a reader.
	captured        bool
	keepsPipeStatus bool
	namesFailure    bool
}

func (s setting) subshell() setting {
	return setting{leave: prose.When(!s.condition, "exit"), condition: s.condition, captured: s.captured}
}

// handled is the setting of a statement whose failure the check looks at.
func (s setting) handled(by *syntax.Stmt) setting {
	s.leave, s.keepsPipeStatus = "", readsPipeStatus(by)
	return s
}

type edit struct {
	from, to int
	text     string
}

type rewriter struct {
	*parsed
	edits []edit
	// needsBash is set once the result calls the functions for pipelines.
	needsBash bool
}

func (r *rewriter) insert(at int, text string) { r.edits = append(r.edits, edit{at, at, text}) }

func (r *rewriter) replace(node syntax.Node, text string) {
	r.edits = append(r.edits, edit{offset(node.Pos()), offset(node.End()), text})
}

func (r *rewriter) rewrite(in setting) string {
	r.list(r.file.Stmts, len(r.text), in, false)
	slices.SortStableFunc(r.edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	var code strings.Builder
	code.WriteString(prose.When(r.needsBash, drainFunction+statusFunction))
	done := 0
	for _, edit := range r.edits {
		code.WriteString(r.text[done:edit.from] + edit.text)
		done = edit.to
	}
	return code.String() + r.text[done:]
}

// list guards statements that follow one another up to the offset end. Each guard stands before the next statement,
// since the one before may end in a comment or a here-document.
func (r *rewriter) list(stmts []*syntax.Stmt, end int, in setting, repeats bool) {
	guards := ""
	for i, stmt := range stmts {
		duty, rest := r.dutyOf(stmts[i:], in.captured), stmts[i+1:]
		switch {
		case duty == statusJudged:
			r.statement(stmt, in.handled(rest[0]))
		case duty != outputJudged:
			r.statement(stmt, in)
		}
		// The last statement's status is the list's own.
		hidesStatus := len(rest) > 0 || repeats || guards != ""
		text := ""
		if duty == mustPass && hidesStatus && in.leave != "" && !r.cannotFail(stmt) {
			variable := fmt.Sprintf("__prism_%d", offset(stmt.Pos()))
			text, guards = variable+"=$?; ", guards+r.guard(stmt, variable, in)
		}
		if !r.finishesLine(stmts[i:]) {
			text, guards = text+guards, ""
		}
		if len(rest) > 0 {
			r.insert(offset(rest[0].Pos()), text)
		} else if text += prose.When(isCounter(stmt) && in.leave != "", ":; "); text != "" {
			r.insert(end, r.separator(stmt, end)+text)
		}
	}
}

func (r *rewriter) guard(stmt *syntax.Stmt, variable string, in setting) string {
	leave := in.leave + " $" + variable
	if in.namesFailure {
		written := strings.TrimSuffix(prose.FirstLine(r.source(stmt)), ";")
		message := fmt.Sprintf("line %d of the check failed: %s", stmt.Pos().Line(), prose.Shorten(written, 100))
		leave = fmt.Sprintf("{ echo %s >&2; %s; }", singleQuoted(message), leave)
	}
	return fmt.Sprintf("[ $%s = 0 ] || %s; ", variable, leave)
}

// finishesLine reports whether the next statement runs even if the first has failed, as it would in bash:
// `git stash; go test; git stash pop` must not stop half way. The failure counts at the end of the line.
func (r *rewriter) finishesLine(stmts []*syntax.Stmt) bool {
	if !r.runsOn(stmts) || among(program(r.words(stmts[0])), "cd pushd") || r.hasJump(stmts[1]) {
		return false
	}
	return !slices.ContainsFunc(stmts[1:min(3, len(stmts))], readsStatus) // a guard before that would change $?
}

func (p *parsed) hasJump(stmt *syntax.Stmt) bool {
	return contains(stmt, func(inner *syntax.Stmt) bool {
		name := program(p.words(inner))
		return among(name, jumps) || p.functions[name] != nil
	})
}

// separator ends the last statement of a list, so that another can follow.
func (r *rewriter) separator(last *syntax.Stmt, end int) string {
	before := strings.TrimRight(r.text[:end], " \t")
	switch {
	case end == len(r.text) || strings.HasSuffix(before, "\\\n"):
		return "\n\n"
	case last.Semicolon.IsValid() || strings.HasSuffix(before, "\n"):
		return " "
	default:
		return "; "
	}
}

func (r *rewriter) statement(stmt *syntax.Stmt, in setting) {
	if stmt.Negated {
		in = setting{condition: true}
	} else if stmt.Background {
		in = in.subshell()
	}
	if len(stmt.Redirs) > 0 {
		in.captured, in.namesFailure = in.captured || len(r.filesWritten(stmt)) > 0, false
	}
	if cmd, is := stmt.Cmd.(*syntax.BinaryCmd); is && isPipe(cmd) {
		r.pipeline(stmt, in)
		return
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		r.andOr(cmd, in)
	case *syntax.CallExpr:
		r.call(stmt, cmd, in)
	case *syntax.Block:
		r.list(cmd.Stmts, offset(cmd.Rbrace), in, false)
	case *syntax.Subshell:
		r.list(cmd.Stmts, offset(cmd.Rparen), in.subshell(), false)
	case *syntax.IfClause:
		r.branches(cmd, in)
	case *syntax.WhileClause:
		r.list(cmd.Cond, offset(cmd.DoPos), setting{condition: true}, false)
		r.list(cmd.Do, offset(cmd.DonePos), in, true)
	case *syntax.ForClause:
		r.list(cmd.Do, offset(cmd.DonePos), in, true)
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			r.list(item.Stmts, cmp.Or(offset(item.OpPos), offset(cmd.Esac)), in, false)
		}
	case *syntax.FuncDecl:
		r.statement(cmd.Body, setting{leave: "return", captured: true})
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			r.statement(cmd.Stmt, in)
		}
	}
}

func (r *rewriter) branches(clause *syntax.IfClause, in setting) {
	for ; clause != nil; clause = clause.Else {
		end := clause.FiPos
		if clause.Else != nil {
			end = clause.Else.Position
		}
		keeps := len(clause.Then) > 0 && readsPipeStatus(clause.Then[0])
		r.list(clause.Cond, offset(clause.ThenPos), setting{condition: true, keepsPipeStatus: keeps}, false)
		r.list(clause.Then, offset(end), in, false)
	}
}

func (r *rewriter) andOr(cmd *syntax.BinaryCmd, in setting) {
	left := in.handled(cmd.Y)
	switch {
	case cmd.Op == syntax.AndStmt && in.leave != "" && r.meansIf(cmd):
		r.insert(offset(cmd.X.Pos()), "! { ")
		r.statement(cmd.X, setting{condition: true, keepsPipeStatus: left.keepsPipeStatus})
		r.edits = append(r.edits, edit{offset(cmd.OpPos), offset(cmd.OpPos) + len("&&"), "; } ||"})
	case cmd.Op == syntax.AndStmt || r.alwaysFails(cmd.Y):
		left.leave = in.leave
		fallthrough
	default:
		if and, is := cmd.X.Cmd.(*syntax.BinaryCmd); is && and.Op == syntax.AndStmt && r.meansIf(and) {
			left.leave = "" // what follows depends on its status as bash has it
		}
		r.statement(cmd.X, left)
	}
	r.statement(cmd.Y, in)
}

func (r *rewriter) call(stmt *syntax.Stmt, call *syntax.CallExpr, in setting) {
	if in = in.subshell(); len(call.Args) > 0 {
		r.shell(stmt, call, in)
		return
	}
	// Only an assignment has the status of its $(…).
	in.captured = true
	for _, inner := range substitutions(call) {
		if !inner.Backquotes || !strings.Contains(r.source(inner), `\`) { // which would take another round of escapes
			r.list(inner.Stmts, offset(inner.Right), in, false)
		}
	}
}

// shell rewrites the code in `bash -c CODE`.
func (r *rewriter) shell(stmt *syntax.Stmt, call *syntax.CallExpr, in setting) {
	code := r.innerCode(stmt)
	if code == nil {
		return
	}
	inner := rewriter{parsed: code.parsed}
	rewritten := inner.rewrite(in)
	if rewritten == code.text {
		return
	}
	if shell := call.Args[code.shellAt]; inner.needsBash && program([]string{r.word(shell)}) != "bash" {
		r.replace(shell, "bash --posix -O xpg_echo") // dash has no PIPESTATUS. This is what macOS calls sh
	}
	r.replace(call.Args[code.codeAt], strings.NewReplacer(code.expansions...).Replace(singleQuoted(rewritten)))
}

// innerCode is what a command gives to a shell of its own.
type innerCode struct {
	*parsed
	// shellAt and codeAt are places among the command's words.
	shellAt, codeAt int
	errexit         bool
	// expansions pairs each name that stands in for an expansion of the outer shell with what puts it back.
	expansions []string
}

// innerCode is nil unless the statement is such as `env X=1 bash -c CODE`, and CODE parses.
func (p *parsed) innerCode(stmt *syntax.Stmt) *innerCode {
	all := p.words(stmt)
	words := unwrap(Command{Words: all}).Words
	at := shellCode(words)
	if at == 0 {
		return nil
	}
	code := &innerCode{shellAt: len(all) - len(words), errexit: errexitAfter(words[:at], "") == "-"}
	code.codeAt = code.shellAt + at
	text := unquote(stmt.Cmd.(*syntax.CallExpr).Args[code.codeAt].Parts, false, func(part syntax.WordPart) string {
		name := fmt.Sprintf("__prism_expansion_%d_%d_", len(p.text), offset(part.Pos()))
		code.expansions = append(code.expansions, name, `'"`+p.source(part)+`"'`)
		return name
	})
	if code.parsed, _ = parse(text); code.parsed == nil {
		return nil
	}
	return code
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'" }
