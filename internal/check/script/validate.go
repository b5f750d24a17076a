package script

import (
	"errors"
	"fmt"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// Validate says why a text is no check, and how to write one: it does not parse, is prose, or cannot fail.
// The error reads on from the check's name. A program need not exist yet, so what is in doubt is accepted.
func Validate(check string) error {
	p, err := parse(check)
	if err != nil {
		return fmt.Errorf("is not valid bash (%w): write a command as you would type it, with its quotes closed", err)
	}
	if slices.ContainsFunc(p.file.Stmts, p.isMarkup) {
		return errors.New("is written as in a document: give the bare command, with no backticks, bullet or prompt")
	}
	if slices.ContainsFunc(p.file.Stmts, p.isProse) {
		return errors.New("reads as prose: write the bash command that tests it, such as `go test ./report -run TestCSV`." +
			" If it is a command, put the words of its arguments in quotes")
	}
	if len(p.file.Stmts) == 1 && p.source(p.file.Stmts[0]) == "true" {
		return nil // it hides nothing: the gate shows it for what it is, and it is never proven
	}
	a := analyse(p)
	switch reaches, runsTest := a.whole(false).status, a.runsTest(); {
	case reaches == test, reaches == chore && !runsTest:
		return nil
	case !runsTest:
		return errors.New("cannot fail, since it tests nothing: write a command that fails when the work is not done")
	case contains(p.file, func(stmt *syntax.Stmt) bool { return stmt.Background }):
		return errors.New("cannot fail, since nothing asks how its command ends: leave out the `&`, or add `wait $!`")
	default:
		return errors.New("cannot fail, since the command's status is thrown away: leave out `|| true`, `|| echo`, " +
			"`; echo`, `; exit 0`, `set +e` and the like. To expect a failure, write `! cmd` or `cmd; test $? -eq 1`")
	}
}
