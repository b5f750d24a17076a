package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// wrapper is a command that runs the rest of its words on this machine, and ends as they do.
type wrapper struct {
	name, subcommand string
	// valued are its options that take the next word. dirs are those of them that name the folder to run in.
	valued, dirs string
	// operands counts its own words after the options.
	operands int
}

const uvOptions = "--with --with-requirements --with-editable --python -p --project --directory --extra --group " +
	"--package --env-file --from"

var wrappers = []wrapper{
	{name: "env", valued: "-u --unset -C --chdir", dirs: "-C --chdir"},
	{name: "command"}, {name: "exec", valued: "-a"}, {name: "nohup"}, {name: "cross-env"},
	{name: "time", valued: "-f -o"}, {name: "nice", valued: "-n"}, {name: "stdbuf", valued: "-i -o -e"},
	{name: "timeout", valued: "-s --signal -k --kill-after", operands: 1},
	{name: "xvfb-run", valued: "-s --server-args -n -e -f"},
	{name: "npx", valued: "-p --package -w --workspace"}, {name: "bunx", valued: "-p --package"},
	{name: "npm", subcommand: "exec", valued: "-p --package -w --workspace"},
	{name: "pnpm", subcommand: "exec"}, {name: "pnpm", subcommand: "dlx", valued: "--package"},
	{name: "yarn", subcommand: "exec"}, {name: "yarn", subcommand: "dlx", valued: "-p --package"},
	{name: "uv", subcommand: "run", valued: uvOptions, dirs: "--directory"}, {name: "uvx", valued: uvOptions},
	{name: "poetry", subcommand: "run"}, {name: "pipenv", subcommand: "run"}, {name: "pdm", subcommand: "run"},
	{name: "bundle", subcommand: "exec"},
}

// unwrap takes the wrappers off a command, and keeps the folder and the variables that they give it.
func unwrap(command Command) Command {
	for {
		words := command.Words
		i := slices.IndexFunc(wrappers, func(w wrapper) bool {
			return len(words) > 1 && program(words) == w.name && (w.subcommand == "" || words[1] == w.subcommand)
		})
		if i < 0 || words[0] == "command" && among(words[1], "-v -V") {
			return command
		}
		inner := wrappers[i].inner(command)
		if len(inner.Words) == 0 {
			return command
		}
		command = inner
	}
}

func (w wrapper) inner(command Command) Command {
	words := command.Words[1:]
	if w.subcommand != "" {
		words = words[1:]
	}
	for ; len(words) > 0; words = words[1:] {
		name, value, joined := strings.Cut(words[0], "=")
		if !joined && among(name, w.valued) && len(words) > 1 {
			words = words[1:]
			value = words[0]
		}
		isVariable := joined && syntax.ValidName(name)
		if !isVariable && !strings.HasPrefix(name, "-") {
			break
		}
		if among(name, w.dirs) {
			command.Dir = within(command.Dir, value)
		} else if isVariable {
			command.Env = append(slices.Clip(command.Env), words[0])
		}
	}
	command.Words = words[min(w.operands, len(words)):]
	return command
}

// shellCode is the index of the code in a command such as `bash -ec CODE`, or 0.
func shellCode(words []string) int {
	if !among(program(words), "bash sh dash") {
		return 0
	}
	given := false
	for i := 1; i < len(words); i++ {
		switch word := words[i]; {
		case !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "+"):
			if given {
				return i
			}
			return 0
		case !strings.HasPrefix(word, "--"):
			given = given || hasShortOption(word, "c")
			i += strings.Count(strings.ToLower(word), "o") // as in -o pipefail
		}
	}
	return 0
}
