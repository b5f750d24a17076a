package script

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prism/internal/prose"
)

const (
	// filters shorten or reshape output, and pass whatever it says.
	filters = "tail head tee cat less more sort uniq wc cut tr nl fold fmt column rev tac expand ts sed awk gawk"
	// earlyStoppers are the filters that may stop reading.
	earlyStoppers = "head sed awk gawk"

	// cutOff is the status of a filter that has closed its pipe on a command that was still writing.
	cutOff = "213"

	// A command that dies of a closed pipe has not said whether it passes, and Python and Node then end with 1, just as
	// for a failure. So the rest of its output is read, up to an amount that only an endless writer reaches.
	drainFunction = `__prism_drain() { head -n 2000000 | head -c 268435456 >/dev/null || :; ` +
		`[ $(head -c 1 | wc -c) -eq 0 ] || return ` + cutOff + `; }; `

	// statusFunction takes the index of the deciding command, and then PIPESTATUS.
	statusFunction = `__prism_status() { local deciding=$1 status=0 i=0 each; shift; for each in "$@"; do ` +
		`if [ $i -gt $deciding ]; then [ $each != ` + cutOff + ` ] || return 0; ` +
		`elif [ $each != 0 ] && { [ $i = $deciding ] || [ -o pipefail ]; }; then status=$each; fi; ` +
		`i=$((i + 1)); done; return $status; }; `
)

var sedFailure = prose.Pattern(`[qQ] *[1-9]`)

func isFilter(words []string) bool {
	tests := func(word string) bool {
		switch program(words) {
		case "sort":
			return among(word, "-c -C") || strings.HasPrefix(word, "--check")
		case "sed":
			return word == "-f" || sedFailure().MatchString(word)
		case "awk", "gawk":
			return word == "-f" || strings.Contains(word, "exit")
		default:
			return false
		}
	}
	return among(program(words), filters) && !slices.ContainsFunc(words, tests)
}

// stages lists the commands of a pipeline, and finds the last that is no filter. Any other statement is its only stage.
func (p *parsed) stages(stmt *syntax.Stmt) (all []*syntax.Stmt, deciding int) {
	pipe, is := stmt.Cmd.(*syntax.BinaryCmd)
	if !is || !isPipe(pipe) {
		return []*syntax.Stmt{stmt}, 0
	}
	left, _ := p.stages(pipe.X)
	right, _ := p.stages(pipe.Y)
	all = slices.Concat(left, right)
	for deciding = len(all) - 1; deciding > 0 && isFilter(p.words(all[deciding])); {
		deciding--
	}
	return all, deciding
}

// neverEnds spots a command that writes until its pipe is closed, however slowly.
func (p *parsed) neverEnds(stmt *syntax.Stmt) bool {
	return contains(stmt, func(inner *syntax.Stmt) bool {
		if loop, is := inner.Cmd.(*syntax.WhileClause); is && !loop.Until && len(loop.Cond) == 1 {
			return among(program(p.words(loop.Cond[0])), "true : sleep") && !p.hasJump(inner)
		}
		words := p.words(inner)
		return program(words) == "yes" ||
			(among(program(words), "tail journalctl") || slices.Contains(words, "logs")) && anyAmong(words, "-f -F --follow")
	})
}

// pipeline gives a pipeline the status of its deciding command.
func (r *rewriter) pipeline(stmt *syntax.Stmt, in setting) {
	all, deciding := r.stages(stmt)
	trailing := all[deciding+1:]
	if len(trailing) == 0 || in.keepsPipeStatus {
		r.statement(all[deciding], in.subshell())
		return
	}
	r.needsBash = true
	r.insert(startOf(all[0]), "{ ! ") // the ! keeps `set -e` from judging it first
	r.statement(all[deciding], in.subshell())
	for _, filter := range trailing {
		if !among(program(r.words(filter)), earlyStoppers) {
			continue
		}
		rest := "__prism_drain"
		if r.neverEnds(all[deciding]) || r.neverEnds(all[0]) && deciding > 0 && r.isSearch(stmt) {
			rest = "exit " + cutOff
		}
		r.insert(startOf(filter), "{ ")
		r.insert(endOf(filter), "; "+rest+"; }")
	}
	r.insert(endOf(all[len(all)-1]), fmt.Sprintf(`; __prism_status %d "${PIPESTATUS[@]}"; }`, deciding))
}

// startOf is where a stage begins, after any ! that belongs to the whole pipeline.
func startOf(stage *syntax.Stmt) int {
	var starts []int
	if stage.Cmd != nil {
		starts = append(starts, offset(stage.Cmd.Pos()))
	}
	for _, redirect := range stage.Redirs {
		starts = append(starts, offset(redirect.Pos()))
	}
	return slices.Min(starts)
}

// endOf is where a filter ends on its line, before the body of any here-document.
func endOf(filter *syntax.Stmt) int {
	end := offset(filter.Cmd.End())
	for _, redirect := range filter.Redirs {
		end = max(end, offset(redirect.Word.End()))
	}
	return end
}
