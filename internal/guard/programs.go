package guard

import (
	"os"
	"slices"
	"strings"
)

// unwrap returns the command that a wrapper would run, or nil if name is no wrapper.
func unwrap(name string, args arguments) []string {
	switch name {
	case "env":
		rest := args.command("-u", "--unset")
		for len(rest) > 0 && strings.Contains(rest[0], "=") {
			rest = rest[1:]
		}
		return rest
	case "command":
		return onlyIf(len(args) > 0 && !args[:1].has("-v", "-V"), args.command())
	case "sudo", "doas", "exec", "builtin", "nohup", "setsid", "time", "nice", "stdbuf", "npx", "bunx", "uvx":
		return args.command("-u", "-n")
	case "uv", "poetry", "pnpm", "yarn":
		verb, rest := args.subcommand()
		return onlyIf(verb == "run" && (name == "uv" || name == "poetry") || verb == "exec" || verb == "dlx", rest.command())
	case "python", "python3":
		return onlyIf(len(args) > 1 && args[0] == "-m", withoutFirst(args))
	case "timeout":
		return withoutFirst(args.command("-s", "-k"))
	}
	return nil
}

// writtenPaths returns the paths that a well-known program would write. "." means somewhere in its folder.
func writtenPaths(name string, args arguments, dir string) []string {
	if args.has("--help", "--version", "--dry-run", "--check") {
		return nil
	}
	switch name {
	case "rm", "rmdir", "unlink", "tee", "sponge", "shred", "ed":
		return args.operands()
	case "touch", "truncate":
		return args.operands("-d", "-t", "-r", "-s")
	case "mkdir":
		return slices.DeleteFunc(args.operands("-m", "--mode"), func(path string) bool {
			return isFolder(resolve(dir, path))
		})
	case "mv":
		return append(args.operands(), args.values("--target-directory")...)
	case "cp", "ln", "install", "rsync":
		return copyTarget(args)
	case "chmod", "chown", "chgrp":
		isSwitch := func(arg string) bool { return arg == "-R" || arg == "-v" }
		return withoutFirst(slices.DeleteFunc(slices.Clone(args), isSwitch))
	case "sed", "gsed":
		return onlyIf(args.has("-i", "--in-place"), afterScript(args, "-e", "-f", "--expression"))
	case "perl", "ruby":
		switches := slices.DeleteFunc(slices.Clone(args), func(arg string) bool {
			return !isOption(arg) || strings.ContainsAny(arg[1:2], "IMmr")
		})
		return onlyIf(switches.has("-i"), afterScript(args, "-e", "-E"))
	case "awk", "gawk":
		return onlyIf(slices.Contains(args.values("-i"), "inplace"), withoutFirst(args.operands("-i", "-v", "-F")))
	case "dd":
		return args.values("of")
	case "sort", "curl", "wget":
		return outputs(name, args)
	case "patch":
		files := args.operands("-d", "--directory", "-o", "-i", "-p")
		return orCurrentFolder(append(args.values("-d", "--directory", "-o"), files...))
	case "tar":
		extracts := args.has("-x", "--extract") || len(args) > 0 && strings.HasPrefix(args[0], "x")
		folders := append(args.values("--directory"), args.valuesAfterCluster("C")...)
		return onlyIf(extracts && !args.has("-O"), orCurrentFolder(folders))
	case "unzip":
		return onlyIf(!args.has("-l", "-p", "-t", "-v"), orCurrentFolder(args.values("-d")))
	case "git":
		return gitWrites(args, dir)
	}
	return toolchainWrites(name, args)
}

func copyTarget(args arguments) []string {
	if targets := args.values("-t", "--target-directory"); len(targets) > 0 {
		return targets
	}
	if operands := args.operands("-m", "--exclude"); len(operands) > 1 {
		return operands[len(operands)-1:]
	}
	return []string{"."}
}

// afterScript returns an in-place editor's files: the operands, less the script unless an option carries it.
func afterScript(args arguments, scriptOptions ...string) []string {
	operands := args.operands(scriptOptions...)
	if len(args.values(scriptOptions...)) > 0 {
		return operands
	}
	return withoutFirst(operands)
}

func outputs(name string, args arguments) []string {
	files := append(args.values("--output"), args.valuesAfterCluster("o")...)
	if name == "wget" {
		files = args.values("-O", "--output-document")
	}
	return slices.DeleteFunc(files, func(file string) bool { return strings.HasPrefix(file, "-") })
}

// gitWrites covers the commands that rewrite files. Branching, staging, committing and pulling are left alone.
func gitWrites(args arguments, dir string) []string {
	verb, rest := args.subcommand("-C", "-c", "--git-dir", "--work-tree")
	edits := false
	switch verb {
	case "rm", "mv", "am", "revert", "cherry-pick", "merge", "rebase":
		edits = true
	case "apply":
		edits = !rest.has("--stat", "--numstat", "--summary")
	case "restore":
		edits = !rest.has("--staged", "-S") || rest.has("--worktree", "-W")
	case "checkout":
		targets := rest.operands("-b", "-B")
		edits = rest.has("--force", "-f") || slices.Contains(rest, "--") || slices.Contains(rest, ".") || len(targets) > 1 ||
			len(targets) == 1 && isFile(resolve(dir, targets[0]))
	case "reset":
		edits = rest.has("--hard")
	case "clean":
		edits = !rest.has("-n")
	case "stash":
		action, _ := rest.subcommand()
		edits = action != "list" && action != "show"
	}
	return onlyIf(edits, orCurrentFolder(args[:len(args)-len(rest)].values("-C")))
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// toolchainWrites covers formatters and the commands that edit a project's manifest.
func toolchainWrites(name string, args arguments) []string {
	verb, rest := args.subcommand()
	object, _ := rest.subcommand(
		"--prefix", "--filter", "-F", "--workspace", "--dir", "-C",
		"--cwd", "--loglevel", "--registry", "--omit", "--include",
	)
	here := []string{"."}
	switch name {
	case "gofmt", "goimports", "gofumpt", "prettier", "eslint", "clang-format":
		rewrites := slices.Contains(args, "-w") || slices.Contains(args, "-i") || args.has("--write", "--fix")
		return onlyIf(rewrites, orCurrentFolder(args.operands()))
	case "black", "isort", "rustfmt":
		return onlyIf(!args.has("--diff", "--check-only") && (name != "isort" || !args.has("-c")), args.operands())
	case "ruff":
		return onlyIf((verb == "format" || args.has("--fix")) && !args.has("--diff"), orCurrentFolder(rest.operands()))
	case "go":
		editsModule := verb == "mod" && slices.Contains([]string{"init", "tidy", "edit", "vendor"}, object) &&
			!rest.has("-diff", "-json")
		rewrites := slices.Contains([]string{"fmt", "fix", "get", "generate"}, verb)
		return onlyIf(editsModule || rewrites, orCurrentFolder(args.values("-C")))
	case "uv", "poetry":
		return onlyIf(verb == "add" || verb == "remove", here)
	case "cargo":
		return onlyIf(slices.Contains([]string{"fmt", "fix", "add", "remove"}, verb), here)
	case "npm", "pnpm", "yarn":
		changesPackages := object != "" && slices.Contains([]string{"install", "i", "add", "remove", "uninstall"}, verb)
		return onlyIf(changesPackages && !args.has("-g", "--global", "--no-save"), orCurrentFolder(args.values("--prefix")))
	}
	return nil
}
