package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// duty is what a check asks of one statement in a list.
type duty int

const (
	mustPass duty = iota
	// statusJudged is for `cmd` in `cmd; test $? -eq 1`.
	statusJudged
	// outputJudged is for `cmd >log` in `cmd >log; grep -q error log`.
	outputJudged
	// mayFail is for `rm x` in `rm x; cmd`, for `test -d x && continue`, and for `((n++))`.
	mayFail
)

const (
	cleanUps = "rm rmdir unlink mkdir kill pkill killall"
	// searches end with 1 when they find nothing, which may be the very answer that a later line wants.
	searches = "grep egrep fgrep rg diff pgrep"
	jumps    = "exit return break continue exec"
)

// dutyOf decides for the first of some statements. captured says that their output goes to a reader.
func (p *parsed) dutyOf(stmts []*syntax.Stmt, captured bool) duty {
	stmt := stmts[0]
	if len(stmts) > 1 && readsStatus(stmts[1]) {
		reader := leading(stmts[1])
		if captured || !p.onlyPassesOn(reader) || p.judgedAfter(reader, p.captures(reader)) {
			return statusJudged
		}
	}
	runsOn := p.runsOn(stmts)
	if (runsOn || p.isSearch(stmt)) && p.judgedAfter(stmt, p.captures(stmt)) {
		return outputJudged
	}
	and, isList := stmt.Cmd.(*syntax.BinaryCmd)
	leaves := isList && and.Op == syntax.AndStmt && !p.meansIf(and) && among(program(p.words(ending(and.Y))), jumps)
	if leaves || isCounter(stmt) || runsOn && among(program(p.words(stmt)), cleanUps) {
		return mayFail
	}
	return mustPass
}

// runsOn reports whether the first statement is written so that the next runs whatever became of it:
// on the same line, or after `set +e`.
func (p *parsed) runsOn(stmts []*syntax.Stmt) bool {
	return len(stmts) > 1 && (p.sameLine(stmts[0], stmts[1]) || p.errexit(stmts[0]) == "+")
}

func (p *parsed) sameLine(stmt, next *syntax.Stmt) bool {
	if !stmt.Semicolon.IsValid() {
		return false
	}
	between := p.text[min(offset(stmt.Semicolon), offset(next.Pos())):offset(next.Pos())]
	return !strings.Contains(strings.ReplaceAll(between, "\\\n", ""), "\n")
}

// errexit is the sign of the last `set -e` or `set +e` up to a statement, if there is one.
func (p *parsed) errexit(stmt *syntax.Stmt) (sign string) {
	for _, set := range p.sets {
		if !set.Pos().After(stmt.Pos()) {
			sign = errexitAfter(p.words(set), sign)
		}
	}
	return sign
}

func errexitAfter(words []string, sign string) string {
	for i, word := range words[1:] {
		if word == "errexit" {
			word = strings.TrimSuffix(words[i], "o") + "e"
		}
		if hasShortOption(strings.Replace(word, "+", "-", 1), "e") {
			sign = word[:1]
		}
	}
	return sign
}

// meansIf reports whether `a && b` is written for `if a; then b; fi`, as `grep -q bad x && exit 1` is, or
// `grep -q bad x && failed=1`. Read any other way, the first could never pass.
func (p *parsed) meansIf(and *syntax.BinaryCmd) bool {
	last := ending(and.Y)
	if call, is := last.Cmd.(*syntax.CallExpr); is && len(call.Args) == 0 && len(substitutions(call)) == 0 {
		return p.judgedAfter(last, p.captures(last))
	}
	return p.alwaysFails(last)
}

func (p *parsed) alwaysFails(stmt *syntax.Stmt) bool {
	words := p.words(ending(stmt))
	if body := p.functions[program(words)]; body != nil {
		words = p.words(ending(body))
	}
	return program(words) == "false" || among(program(words), "exit return") && len(words) > 1 && words[1] != "0"
}

// ending is the statement that a group ends with.
func ending(stmt *syntax.Stmt) *syntax.Stmt {
	var inner []*syntax.Stmt
	switch cmd := stmt.Cmd.(type) {
	case *syntax.Block:
		inner = cmd.Stmts
	case *syntax.Subshell:
		inner = cmd.Stmts
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.AndStmt {
			return ending(cmd.Y)
		}
	}
	if len(inner) == 0 {
		return stmt
	}
	return ending(inner[len(inner)-1])
}

// leading is the command or pipeline that a statement runs first: only there is `$?` that of the statement before.
func leading(stmt *syntax.Stmt) *syntax.Stmt {
	var inner []*syntax.Stmt
	switch cmd := stmt.Cmd.(type) {
	case *syntax.Block:
		inner = cmd.Stmts
	case *syntax.Subshell:
		inner = cmd.Stmts
	case *syntax.IfClause:
		inner = cmd.Cond
	case *syntax.BinaryCmd:
		if !isPipe(cmd) {
			return leading(cmd.X)
		}
	}
	if len(inner) == 0 {
		return stmt
	}
	return leading(inner[0])
}

func readsStatus(stmt *syntax.Stmt) bool { return readsFirst(stmt, "? PIPESTATUS") }

func readsPipeStatus(stmt *syntax.Stmt) bool { return readsFirst(stmt, "PIPESTATUS") }

// readsFirst reports whether a statement reads one of some variables before it runs anything.
func readsFirst(stmt *syntax.Stmt, names string) (reads bool) {
	first := leading(stmt)
	syntax.Walk(first, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ParamExp:
			reads = reads || node.Param != nil && among(node.Param.Value, names)
		case *syntax.BinaryCmd:
			reads = reads || readsFirst(node.X, names)
		case *syntax.Stmt:
			return node == first
		}
		return true
	})
	return reads
}

// captures names the variables (as $NAME) and the files in which a statement keeps its result.
func (p *parsed) captures(stmt *syntax.Stmt) (names []string) {
	var assigns []*syntax.Assign
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		if len(cmd.Args) == 0 {
			assigns = cmd.Assigns
		}
	case *syntax.DeclClause:
		assigns = cmd.Args
	case *syntax.BinaryCmd:
		if isPipe(cmd) {
			return p.captures(cmd.Y)
		}
	}
	for _, assign := range assigns {
		if assign.Name != nil {
			names = append(names, "$"+assign.Name.Value)
		}
	}
	return append(names, p.filesWritten(stmt)...)
}

func (p *parsed) filesWritten(stmt *syntax.Stmt) (files []string) {
	writes := []syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob}
	for _, redirect := range stmt.Redirs {
		if file := p.word(redirect.Word); slices.Contains(writes, redirect.Op) && !strings.HasPrefix(file, "/dev/") {
			files = append(files, file)
		}
	}
	return files
}

// judgedAfter reports whether a later statement tests what these variables and files hold, or what is made of it.
func (p *parsed) judgedAfter(stmt *syntax.Stmt, held []string) (judged bool) {
	syntax.Walk(p.file, func(node syntax.Node) bool {
		later, is := node.(*syntax.Stmt)
		if judged || len(held) == 0 || !is || stmt.End().After(later.Pos()) {
			return !judged && len(held) > 0
		}
		switch cmd := later.Cmd.(type) {
		case *syntax.CaseClause:
			judged = p.mentions(cmd.Word, held)
			return true
		case *syntax.Block, *syntax.Subshell, *syntax.IfClause, *syntax.WhileClause, *syntax.ForClause:
			return true
		case *syntax.BinaryCmd:
			if !isPipe(cmd) {
				return true
			}
		}
		if p.mentions(later, held) {
			judged, held = !p.onlyPassesOn(later), append(held, p.captures(later)...)
		}
		return false
	})
	return judged
}

func (p *parsed) mentions(node syntax.Node, held []string) bool {
	inArithmetic := contains(node, func(*syntax.ArithmCmd) bool { return true })
	return contains(node, func(word *syntax.Word) bool {
		return slices.Contains(held, p.word(word)) || inArithmetic && slices.Contains(held, "$"+word.Lit())
	}) || contains(node, func(variable *syntax.ParamExp) bool {
		return variable.Param != nil && slices.Contains(held, "$"+variable.Param.Value)
	})
}

// onlyPassesOn reports whether a statement shows, keeps or removes what it is given, and tests nothing.
func (p *parsed) onlyPassesOn(stmt *syntax.Stmt) bool {
	all, deciding := p.stages(stmt)
	switch stmt = all[deciding]; stmt.Cmd.(type) {
	case *syntax.DeclClause:
		return true
	case *syntax.CallExpr:
		words := p.words(stmt)
		return len(words) == 0 || isFilter(words) || among(program(words), harmless) || isChore(words)
	default:
		return false
	}
}

func (p *parsed) isSearch(stmt *syntax.Stmt) bool {
	if call, is := stmt.Cmd.(*syntax.CallExpr); is && len(call.Args) == 0 {
		if inner := substitutions(call); len(inner) == 1 && len(inner[0].Stmts) == 1 {
			stmt = inner[0].Stmts[0]
		}
	}
	all, deciding := p.stages(stmt)
	words := p.words(all[deciding])
	return among(program(words), searches) || program(words) == "git" && slices.Contains(words, "grep")
}

// isCounter spots arithmetic that is done for its effect: bash calls ((n++)) a failure when n was 0.
func isCounter(stmt *syntax.Stmt) bool {
	var expression syntax.ArithmExpr
	switch cmd := stmt.Cmd.(type) {
	case *syntax.ArithmCmd:
		expression = cmd.X
	case *syntax.LetClause:
		expression = cmd.Exprs[len(cmd.Exprs)-1]
	}
	switch expression := expression.(type) {
	case *syntax.UnaryArithm:
		return expression.Op == syntax.Inc || expression.Op == syntax.Dec
	case *syntax.BinaryArithm:
		return among(expression.Op.String(), "= += -= *= /= %= |= &=")
	default:
		return false
	}
}

// substitutions are the outermost $(…) of a command.
func substitutions(call *syntax.CallExpr) (found []*syntax.CmdSubst) {
	syntax.Walk(call, func(node syntax.Node) bool {
		inner, is := node.(*syntax.CmdSubst)
		if is {
			found = append(found, inner)
		}
		return !is
	})
	return found
}
