package guard

import (
	"path/filepath"
	"slices"
	"strings"
)

// viewer is a program that changes nothing when it has only these options. They are listed as allowed, not as
// forbidden, because programs gain options and accept abbreviations of them.
type viewer struct {
	letters, words string
	operands       operandUse
}

type operandUse int

const (
	asText operandUse = iota
	asNames
	asContents
	asNothing
)

const gitViewWords = "oneline stat shortstat numstat name-only name-status graph decorate all cached staged no-color " +
	"color format pretty author since until grep max-count reverse no-merges follow patch no-patch unified first-parent"

var viewers = map[string]viewer{
	"ls":   {"1aAdFhlpRrSt", "all color", asNames},
	"stat": {"c", "format", asNames}, "du": {"achksd", "max-depth", asNames},
	"df": {"hk", "", asNames}, "file": {"bi", "", asNames},
	"cat": {"bnsA", "", asContents}, "head": {"cnq", "lines", asContents}, "tail": {"cnq", "lines", asContents},
	"wc": {"clmw", "", asContents}, "nl": {"ba", "", asContents}, "sort": {"fhnru", "", asContents},
	// It may not search a folder, where it would print lines of secret files.
	"grep": {"ABCEFHchilLmnoqsvwx", "color", asContents},
	"echo": {"ne", "", asText}, "which": {"a", "", asText}, "whereis": {"", "", asText},
	"pwd": {"P", "", asNothing}, "whoami": {"", "", asNothing},
	"uname": {"amrs", "", asNothing}, "date": {"u", "", asNothing},
	"git status": {"bsu", "short branch porcelain", asNames}, "git ls-files": {"mo", "others exclude-standard", asNames},
	"git log": {"npU", gitViewWords, asNames}, "git diff": {"wU", gitViewWords, asNames},
	"git show":  {"sU", gitViewWords, asNames},
	"git blame": {"Lw", "", asContents}, "git rev-parse": {"", "abbrev-ref short show-toplevel", asText},
	"git branch": {"arv", "all show-current", asNothing},
	"git remote": {"", "", asNothing}, "git stash list": {"", "", asNothing},
}

// Reads is what a call reads, as absolute paths.
type Reads struct{ Names, Contents []string }

// OnlyReads reports whether a plain call only reads, and what.
func OnlyReads(call []string, dir string) (Reads, bool) {
	versionQueries := []string{"go version", "node --version", "npm --version", "python3 --version", "git --version"}
	if slices.Contains(versionQueries, strings.Join(call, " ")) {
		return Reads{}, true
	}
	if call[0] == "find" {
		return findOnlyReads(call[1:], dir)
	}
	for length := 1; length <= min(3, len(call)); length++ {
		if program, known := viewers[strings.Join(call[:length], " ")]; known && !strings.Contains(call[0], " ") {
			return program.onlyReads(call[0], call[length:], dir)
		}
	}
	return Reads{}, false
}

func (v viewer) onlyReads(name string, args arguments, dir string) (Reads, bool) {
	var paths []string
	optionsEnded := false
	for _, arg := range args {
		word, isLong := strings.CutPrefix(arg, "--")
		word, _, _ = strings.Cut(word, "=")
		switch {
		case optionsEnded || !isOption(arg):
			paths = append(paths, unresolved(dir, arg))
			if colon := strings.LastIndex(arg, ":"); colon >= 0 && name == "git" { // REVISION:FILE
				paths = append(paths, unresolved(dir, arg[colon+1:]))
			}
		case arg == "--":
			optionsEnded = true
		case isLong && !slices.Contains(strings.Fields(v.words), word),
			!isLong && strings.Trim(arg[1:], v.letters+"0123456789,") != "":
			return Reads{}, false
		}
	}
	if name == "grep" {
		paths = withoutFirst(paths)
	}
	switch v.operands {
	case asNames:
		return Reads{Names: paths}, true
	case asContents:
		return Reads{Contents: paths}, true
	}
	return Reads{}, v.operands == asText || len(paths) == 0
}

// unresolved makes a path absolute and keeps its "..", which after a link is not the folder that it seems to be.
func unresolved(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}

func findOnlyReads(args arguments, dir string) (reads Reads, only bool) {
	for ; len(args) > 0 && !isOption(args[0]) && args[0] != "(" && args[0] != "!"; args = args[1:] {
		reads.Names = append(reads.Names, unresolved(dir, args[0]))
	}
	for ; len(args) > 0; args = withoutFirst(args) {
		switch args[0] {
		case "-name", "-iname", "-path", "-ipath", "-type", "-maxdepth", "-mindepth", "-size", "-mtime":
			args = args[1:]
		case "-o", "-or", "-a", "-and", "-not", "!", "(", ")", "-prune", "-print", "-empty":
		default:
			return Reads{}, false
		}
	}
	return reads, true
}
