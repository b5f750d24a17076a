package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// cause is the weightiest thing that can make a statement fail.
type cause int

const (
	nothing cause = iota
	// chore is a command such as `cd` or `mkdir`, which prepares a test and is none.
	chore
	test
)

const (
	harmless = "true : echo printf set break continue"
	chores   = cleanUps + " cd pushd popd touch cp mv ln chmod sleep unset trap umask ulimit shopt"
)

func isChore(words []string) bool {
	if among(program(words), "source .") && len(words) > 1 {
		name := path.Base(words[1])
		return strings.HasPrefix(name, "activate") || strings.Contains(name, "env")
	}
	return among(program(words), chores) && (program(words) != "kill" || !anyAmong(words, "-0 $$"))
}

// failure says what can make a statement end with a bad status, and what can make it leave its shell with one.
type failure struct{ status, exit cause }

func (f failure) or(other failure) failure {
	return failure{max(f.status, other.status), max(f.exit, other.exit)}
}

// seenFromOutside is the failure of a subshell.
func (f failure) seenFromOutside() failure { return failure{status: max(f.status, f.exit)} }

// analysis finds out what can make a check fail. Where reading cannot tell, it takes it that a test can.
type analysis struct {
	*parsed
	// called holds the failure of each function that has been looked at.
	called map[string]failure
}

func analyse(p *parsed) analysis { return analysis{p, map[string]failure{}} }

// cannotFail spots a plain command that needs no guard.
func (p *parsed) cannotFail(stmt *syntax.Stmt) bool {
	return stmt.Background || len(stmt.Redirs) == 0 && !stmt.Negated && among(program(p.words(stmt)), "true : echo")
}

// whole is the failure of all the code.
// A line such as `cmd; echo done` cannot fail as bash reads it, and counts so here.
func (a analysis) whole(errexit bool) failure {
	if contains(a.file, a.trapsWithSuccess) {
		return failure{}
	}
	var all, line failure
	stmts := a.reachable(a.file.Stmts)
	for i, stmt := range stmts {
		own := a.statement(stmt)
		line = line.or(a.counted(stmts[i:], own, false))
		if sign := a.errexit(stmt); sign == "-" || errexit && sign == "" || !a.runsOn(stmts[i:]) {
			if own.status == nothing {
				line.status = nothing
			}
			all, line = all.or(line), failure{}
		}
	}
	return all.seenFromOutside()
}

func (a analysis) trapsWithSuccess(stmt *syntax.Stmt) bool {
	words := a.words(stmt)
	if program(words) != "trap" || len(words) < 3 || !anyAmong(words[2:], "EXIT ERR 0") {
		return false
	}
	code, err := parse(words[1])
	return err == nil && slices.ContainsFunc(code.file.Stmts, func(stmt *syntax.Stmt) bool {
		return slices.Equal(code.words(stmt), []string{"exit", "0"})
	})
}

func (a analysis) reachable(stmts []*syntax.Stmt) []*syntax.Stmt {
	for i, stmt := range stmts {
		if among(program(a.words(stmt)), "exit return") {
			return stmts[:i+1]
		}
	}
	return stmts
}

// counted is as much of the first statement's failure as its list has.
func (a analysis) counted(stmts []*syntax.Stmt, own failure, captured bool) failure {
	if len(stmts) > 1 && a.dutyOf(stmts, captured) != mustPass {
		own.status = nothing
	}
	return own
}

func (a analysis) list(stmts []*syntax.Stmt, captured bool) (all failure) {
	stmts = a.reachable(stmts)
	for i, stmt := range stmts {
		all = all.or(a.counted(stmts[i:], a.statement(stmt), captured))
	}
	return all
}

func (a analysis) statement(stmt *syntax.Stmt) failure {
	if stmt.Background {
		return failure{}
	}
	f := a.command(stmt)
	if stmt.Negated {
		f.status = test
	} else if len(a.filesWritten(stmt)) > 0 {
		f.status = max(f.status, chore)
	}
	return f
}

func (a analysis) command(stmt *syntax.Stmt) (f failure) {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return a.call(stmt, cmd)
	case *syntax.BinaryCmd:
		return a.binary(stmt, cmd)
	case *syntax.Block:
		return a.list(cmd.Stmts, false)
	case *syntax.Subshell:
		return a.list(cmd.Stmts, false).seenFromOutside()
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			f = f.or(failure{exit: a.list(cmd.Cond, false).exit}).or(a.list(cmd.Then, false))
		}
	case *syntax.WhileClause:
		// A loop that waits for something fails at the check's deadline.
		if !contains(cmd, func(inner *syntax.Stmt) bool { return program(a.words(inner)) == "read" }) {
			f.exit = test
		}
		return f.or(a.list(cmd.Do, false))
	case *syntax.ForClause:
		return a.list(cmd.Do, false)
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			f = f.or(a.list(item.Stmts, false))
		}
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return a.statement(cmd.Stmt)
		}
	case *syntax.DeclClause:
		f.status = chore
	case *syntax.FuncDecl:
	default:
		f.status = test
	}
	return f
}

func (a analysis) binary(stmt *syntax.Stmt, cmd *syntax.BinaryCmd) failure {
	if isPipe(cmd) {
		all, deciding := a.stages(stmt)
		if !slices.ContainsFunc(a.sets, func(set *syntax.Stmt) bool { return slices.Contains(a.words(set), "pipefail") }) {
			all = all[deciding : deciding+1]
		}
		var f failure
		for _, stage := range all {
			f = f.or(a.statement(stage))
		}
		return f.seenFromOutside()
	}
	left, right := a.statement(cmd.X), a.statement(cmd.Y)
	if cmd.Op == syntax.AndStmt {
		return left.or(right)
	}
	return failure{min(left.status, right.status), max(left.exit, min(left.status, right.exit))}
}

func (a analysis) call(stmt *syntax.Stmt, call *syntax.CallExpr) (f failure) {
	words := unwrap(Command{Words: a.words(stmt)}).Words
	switch name := program(words); {
	case contains(call, demandsVariable):
		return failure{test, test}
	case len(words) == 0:
		for _, inner := range substitutions(call) {
			f = f.or(a.list(inner.Stmts, true).seenFromOutside())
		}
	case a.functions[name] != nil:
		if _, known := a.called[name]; !known {
			a.called[name] = failure{test, test} // for a call of itself
			a.called[name] = a.statement(a.functions[name])
		}
		return a.called[name]
	case among(name, "exit return") && slices.Equal(words[1:], []string{"0"}), among(name, harmless):
	case name == "wait" && len(words) == 1:
	case name == "exit", name == "trap" && len(words) > 1 && strings.Contains(words[1], "exit"):
		return failure{test, test}
	case isChore(words), isFilter(words) && a.showsOwnOutput(words):
		f.status = chore
	default:
		if code := a.innerCode(stmt); code != nil {
			return analyse(code.parsed).whole(code.errexit)
		}
		f.status = test
	}
	return f
}

// demandsVariable spots ${NAME:?}, which ends the shell if there is none.
func demandsVariable(variable *syntax.ParamExp) bool {
	return variable.Exp != nil && (variable.Exp.Op == syntax.ErrorUnset || variable.Exp.Op == syntax.ErrorUnsetOrNull)
}

// showsOwnOutput spots `cat log` in `cmd >log; cat log`.
func (a analysis) showsOwnOutput(words []string) bool {
	return contains(a.file, func(stmt *syntax.Stmt) bool {
		return slices.Contains(a.filesWritten(stmt), words[len(words)-1])
	})
}

// runsTest reports whether the code has a command that is more than a chore, whatever becomes of its status.
func (a analysis) runsTest() bool {
	return contains(a.file, func(stmt *syntax.Stmt) bool {
		if code := a.innerCode(stmt); code != nil {
			return analyse(code.parsed).runsTest()
		}
		switch stmt.Cmd.(type) {
		case *syntax.CallExpr, *syntax.TestClause:
			return a.command(stmt) == failure{status: test}
		default:
			return false
		}
	})
}
