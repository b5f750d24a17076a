package script

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Command is a program that a check runs.
type Command struct {
	// Words are the program and its arguments, without quotes. What only running can tell stays as it was written.
	Words []string
	// Dir is where it runs, relative to where the check begins. It is empty for that very folder.
	Dir string
	// Env holds NAME=VALUE for each variable that the check exports to it or sets before it.
	Env []string
}

// Commands lists a check's simple commands in the order in which they are written, whether or not a run reaches them.
// It sees through `cd`, variables, `sh -c` and wrappers such as `env` and `npx`, and lists none of those.
// A check that does not parse has none.
func Commands(check string) []Command {
	var found []Command
	lister{found: &found, variables: map[string]string{}}.listCode(check)
	return found
}

// maxValueBytes bounds a variable that a check doubles again and again.
const maxValueBytes = 4096

// lister is the state of one shell, as far as reading can tell.
type lister struct {
	*parsed
	found     *[]Command
	dir       string
	exported  []string
	variables map[string]string
}

func (l lister) listCode(code string) {
	var err error
	if l.parsed, err = parse(code); err == nil {
		l.subshell(l.file.Stmts...)
	}
}

// subshell lists statements whose folder and variables end with them.
func (l lister) subshell(stmts ...*syntax.Stmt) {
	l.variables, l.exported = maps.Clone(l.variables), slices.Clip(l.exported)
	for _, stmt := range stmts {
		syntax.Walk(stmt, l.visit)
	}
}

func (l *lister) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Subshell:
		l.subshell(node.Stmts...)
	case *syntax.CmdSubst:
		l.subshell(node.Stmts...)
	case *syntax.ProcSubst:
		l.subshell(node.Stmts...)
	case *syntax.FuncDecl:
		l.subshell(node.Body)
	case *syntax.BinaryCmd:
		if !isPipe(node) {
			return true
		}
		l.subshell(node.X)
		l.subshell(node.Y)
	case *syntax.WordIter:
		delete(l.variables, node.Name.Value)
		return true
	case *syntax.DeclClause:
		if set := l.assign(node.Args, l.variables); node.Variant.Value == "export" {
			l.exported = append(l.exported, set...)
		}
	case *syntax.CallExpr:
		l.call(node)
	default:
		return true
	}
	return false
}

func (l *lister) assign(assigns []*syntax.Assign, variables map[string]string) (set []string) {
	for _, assign := range assigns {
		syntax.Walk(assign, l.visit)
		switch {
		case assign.Name == nil:
		case assign.Value != nil && assign.Index == nil && !assign.Append:
			variables[assign.Name.Value] = l.value(assign.Value)
			set = append(set, assign.Name.Value+"="+variables[assign.Name.Value])
		case !assign.Naked:
			delete(variables, assign.Name.Value)
		}
	}
	return set
}

func (l *lister) value(word *syntax.Word) string {
	return unquote(word.Parts, false, func(part syntax.WordPart) string {
		written := l.source(part)
		if value, known := l.variables[strings.Trim(written, "${}")]; known && len(value) < maxValueBytes {
			return value
		}
		return written
	})
}

func (l *lister) call(call *syntax.CallExpr) {
	if len(call.Args) == 0 {
		l.assign(call.Assigns, l.variables)
		return
	}
	command := Command{Dir: l.dir, Env: slices.Concat(l.exported, l.assign(call.Assigns, map[string]string{}))}
	for _, arg := range call.Args {
		syntax.Walk(arg, l.visit)
		value := l.value(arg)
		if _, bare := arg.Parts[0].(*syntax.ParamExp); bare && value != l.word(arg) {
			command.Words = append(command.Words, strings.Fields(value)...)
		} else {
			command.Words = append(command.Words, value)
		}
	}
	command = unwrap(command)
	switch words := command.Words; {
	case len(words) == 0:
	case among(words[0], "cd pushd popd"):
		previous := l.variables["OLDPWD"]
		l.variables["OLDPWD"] = l.dir
		if target := words[len(words)-1]; among(target, "- popd") {
			l.dir = previous
		} else if len(words) > 1 {
			l.dir = within(l.dir, target)
		}
	case shellCode(words) > 0:
		inner := lister{found: l.found, dir: command.Dir, exported: command.Env, variables: map[string]string{}}
		for _, pair := range command.Env {
			name, value, _ := strings.Cut(pair, "=")
			inner.variables[name] = value
		}
		if code := words[shellCode(words)]; len(code) < len(l.text) { // or a variable could hold itself for ever
			inner.listCode(code)
		}
	default:
		*l.found = append(*l.found, command)
	}
}

// within is the folder that `cd target` leads to.
func within(dir, target string) string {
	if path.IsAbs(target) {
		return path.Clean(target)
	}
	if joined := path.Join(cmp.Or(dir, "."), target); joined != "." {
		return joined
	}
	return ""
}
