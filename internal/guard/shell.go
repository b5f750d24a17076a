package guard

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const (
	// MaxCommand is the longest command that is read, in bytes. The parser's stack grows with its input.
	MaxCommand = 256 << 10
	// maxNesting bounds scripts within scripts, as in sh -c "eval ...".
	maxNesting = 8
	// maxFields bounds what one word may expand to, as in {1..999999999}.
	maxFields = 64
)

// Shell reads a command line that would start in dir with the given environment. After a syntax error it returns
// the effects of the statements before it, which a shell would still run, along with the error.
func Shell(command, dir string, getenv func(string) string) (Effects, error) {
	var effects Effects
	sh := shell{effects: &effects, dir: dir, previous: Unknown, variables: map[string]string{}, getenv: getenv}
	err := sh.script(command)
	return effects, err
}

// shell follows the state that decides where a path leads.
type shell struct {
	effects       *Effects
	dir, previous string
	variables     map[string]string
	getenv        func(string) string
	nesting       int
	// piped is what a loop reads. guessing is set while a substitution's output is worked out.
	piped    string
	guessing bool
}

func (s *shell) subshell() *shell {
	child := *s
	child.variables = maps.Clone(s.variables)
	return &child
}

func (s *shell) script(source string) error {
	if s.nesting == maxNesting || len(source) > MaxCommand {
		return errors.New("the command is too long or too deeply nested to read")
	}
	s.nesting++
	defer func() { s.nesting-- }()
	var first error
	// The parser can yield again after an error, and then panics if the loop was left.
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(source)) {
		if first = cmp.Or(first, err); first == nil {
			s.walk(statement)
		}
	}
	return first
}

func (s *shell) walk(root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			s.statement(node, "")
			return false
		case *syntax.Subshell:
			s.subshell().statements(node.Stmts)
			return false
		case *syntax.CmdSubst:
			s.subshell().statements(node.Stmts)
			return false
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil {
				s.variables[node.Name.Value] = s.text(node.Value)
			}
		case *syntax.WordIter:
			if items := s.fields(node.Items...); len(items) > 0 {
				s.variables[node.Name.Value] = items[0]
			}
		}
		return true
	})
}

func (s *shell) statements(list []*syntax.Stmt) {
	for _, statement := range list {
		s.statement(statement, "")
	}
}

// statement follows one statement that reads stdin, and returns what it prints as far as that is evident.
func (s *shell) statement(statement *syntax.Stmt, stdin string) string {
	for _, redirect := range statement.Redirs {
		s.walk(redirect)
		target := s.text(redirect.Word)
		switch {
		case redirect.Hdoc != nil:
			stdin, _ = expand.Document(s.expander(), redirect.Hdoc)
		case redirect.Op == syntax.WordHdoc:
			stdin = target
		case redirect.Op == syntax.DplOut && strings.Trim(target, "0123456789-") == "":
		case strings.Contains(redirect.Op.String(), ">"):
			s.effects.write(s.dir, target)
		}
	}
	switch command := statement.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		args := s.fields(command.Args...)
		s.walk(command)
		return s.call(args, stdin)
	case *syntax.BinaryCmd:
		if command.Op == syntax.Pipe || command.Op == syntax.PipeAll {
			return s.subshell().statement(command.Y, cmp.Or(s.subshell().statement(command.X, stdin), Unknown))
		}
		s.walk(command)
	case *syntax.WhileClause:
		s.piped = stdin
		s.walk(command)
		s.piped = ""
	default:
		s.walk(command)
	}
	return ""
}

func (s *shell) call(args []string, stdin string) (stdout string) {
	if len(args) == 0 {
		return ""
	}
	s.effects.Calls = append(s.effects.Calls, args)
	name, rest := filepath.Base(args[0]), arguments(args[1:])
	if inner := unwrap(name, rest); inner != nil {
		return s.call(inner, stdin)
	}
	switch name {
	case "cd", "pushd", "popd":
		s.changeDir(name, rest.operands())
	case "eval":
		_ = s.script(strings.Join(rest, " "))
	case "sh", "bash", "zsh", "dash", "ksh", "script":
		if operands := rest.operands("-o"); len(operands) == 0 {
			_ = s.subshell().script(stdin)
		} else if rest.has("-c") {
			_ = s.subshell().script(operands[0])
		}
	case "xargs":
		s.call(withFiles(rest.command("-I", "-n", "-P", "-L", "-d", "-s"), strings.Fields(stdin)), "")
	case "find":
		return s.find(rest)
	case "apply_patch", "applypatch":
		s.effects.write(s.dir, PatchPaths(strings.Join(append(rest, stdin), "\n"))...)
	case "echo", "printf":
		return strings.Join(rest.operands(), " ")
	case "grep", "rg", "ls":
		return searchedPaths(name, rest, stdin)
	case "read":
		for _, variable := range rest.operands() {
			s.variables[variable] = append(strings.Fields(s.piped), Unknown)[0]
		}
	case "git":
		if verb, options := rest.subcommand(); verb == "ls-files" || verb == "grep" || options.has("--name-only") {
			stdout = "."
		}
	case "cat", "sort", "head", "tail", "uniq":
		stdout = stdin
	}
	s.effects.write(s.dir, writtenPaths(name, rest, s.dir)...)
	return stdout
}

func (s *shell) changeDir(name string, operands []string) {
	target := s.variable("HOME")
	switch {
	case name == "popd" || slices.Contains(operands, "-"):
		target = s.previous
	case len(operands) > 0:
		target = operands[0]
	}
	s.dir, s.previous = resolve(s.dir, target), s.dir
}

// find takes its starting points for the files it finds.
func (s *shell) find(args arguments) (stdout string) {
	roots := args
	startsExpression := func(arg string) bool { return isOption(arg) || arg == "(" || arg == "!" }
	if end := slices.IndexFunc(args, startsExpression); end >= 0 {
		roots = args[:end]
	}
	roots = orCurrentFolder(roots)
	if slices.Contains(args, "-delete") {
		s.effects.write(s.dir, roots...)
	}
	if start := slices.IndexFunc(args, func(arg string) bool { return arg == "-exec" || arg == "-execdir" }); start >= 0 {
		command := args[start+1:]
		if end := slices.IndexFunc(command, func(arg string) bool { return arg == ";" || arg == "+" }); end >= 0 {
			s.call(withFiles(command[:end], roots), "")
		}
	}
	return strings.Join(roots, " ")
}

// searchedPaths stands in for the file names that a search prints: the places it looks in.
func searchedPaths(name string, args arguments, stdin string) string {
	places := args.operands()
	if name != "ls" && len(places) > 0 {
		places = places[1:]
	}
	if len(places) == 0 && stdin != "" {
		return stdin
	}
	return strings.Join(orCurrentFolder(places), " ")
}

// withFiles gives a command its files as find and xargs do: in place of {}, or else at the end.
func withFiles(command, files []string) []string {
	if len(command) == 0 {
		return nil
	}
	if len(files) == 0 {
		files = []string{Unknown}
	}
	filled := make([]string, len(command))
	for i, arg := range command {
		filled[i] = strings.ReplaceAll(arg, "{}", files[0])
	}
	if slices.Equal(filled, command) {
		return append(filled, files...)
	}
	return filled
}

func (s *shell) variable(name string) string {
	value, assigned := s.variables[name]
	switch {
	case assigned:
		return value
	case name == "PWD":
		return s.dir
	case name == "IFS":
		return " \t\n"
	case s.getenv(name) != "":
		return s.getenv(name)
	}
	return Unknown
}

func (s *shell) expander() *expand.Config {
	return &expand.Config{
		Env:       expand.FuncEnviron(s.variable),
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return Unknown, nil },
		CmdSubst: func(w io.Writer, substitution *syntax.CmdSubst) error {
			const topOfRepository = "$(git rev-parse --show-toplevel)"
			var source strings.Builder
			if substitution.End().Offset()-substitution.Pos().Offset() <= uint(len(topOfRepository)) {
				_ = syntax.NewPrinter().Print(&source, substitution)
			}
			output := s.dir
			if source.String() != "$(pwd)" && source.String() != topOfRepository {
				output = cmp.Or(s.evidentOutput(substitution), Unknown)
			}
			_, err := io.WriteString(w, output)
			return err
		},
	}
}

// evidentOutput is what a substitution evidently prints, or "".
// It looks one deep, or nested ones would take exponential time.
func (s *shell) evidentOutput(substitution *syntax.CmdSubst) string {
	if s.guessing || len(substitution.Stmts) != 1 {
		return ""
	}
	child := s.subshell()
	child.effects, child.guessing = &Effects{}, true
	return child.statement(substitution.Stmts[0], "")
}

func (s *shell) fields(words ...*syntax.Word) []string {
	var fields []string
	for _, word := range words {
		limit := len(fields) + maxFields
		for field, err := range expand.FieldsSeq(s.expander(), word) {
			if err != nil {
				field = Unknown
			}
			if fields = append(fields, field); err != nil || len(fields) == limit {
				break
			}
		}
	}
	return fields
}

func (s *shell) text(word *syntax.Word) string { return strings.Join(s.fields(word), " ") }
