package guard

import (
	"slices"
	"strings"
)

// arguments reads a program's arguments by the usual conventions. A parameter named valued lists the options
// that take the next argument as their value.
type arguments []string

func isOption(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// has reports whether any of the options is given. A single letter also matches within a cluster such as -pi.bak.
func (a arguments) has(options ...string) bool {
	for _, arg := range a {
		name, _, _ := strings.Cut(arg, "=")
		cluster, _, _ := strings.Cut(name, ".")
		for _, option := range options {
			clustered := len(option) == 2 && isOption(arg) && arg[1] != '-' && strings.Contains(cluster, option[1:])
			if name == option || clustered {
				return true
			}
		}
	}
	return false
}

// values returns the values given to any of the options.
func (a arguments) values(options ...string) []string {
	var values []string
	for i, arg := range a {
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(options, name):
		case joined:
			values = append(values, value)
		case i+1 < len(a):
			values = append(values, a[i+1])
		}
	}
	return values
}

// valuesAfterCluster returns the values of a one-letter option, also where it ends a cluster such as -sSLo.
func (a arguments) valuesAfterCluster(letter string) []string {
	var values []string
	for i, value := range withoutFirst(a) {
		if isOption(a[i]) && a[i][1] != '-' && strings.HasSuffix(a[i], letter) {
			values = append(values, value)
		}
	}
	return values
}

// command returns everything from the first operand on.
func (a arguments) command(valued ...string) arguments {
	for i := 0; i < len(a); i++ {
		if !isOption(a[i]) {
			return a[i:]
		}
		if slices.Contains(valued, a[i]) {
			i++
		}
	}
	return nil
}

// operands returns the arguments that are neither options nor empty.
func (a arguments) operands(valued ...string) []string {
	var operands []string
	for rest := a.command(valued...); len(rest) > 0; rest = rest[1:].command(valued...) {
		if rest[0] != "" {
			operands = append(operands, rest[0])
		}
	}
	return operands
}

// subcommand splits off the first operand.
func (a arguments) subcommand(valued ...string) (string, arguments) {
	if rest := a.command(valued...); len(rest) > 0 {
		return rest[0], rest[1:]
	}
	return "", nil
}

func orCurrentFolder(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}

func withoutFirst(list []string) []string { return list[min(1, len(list)):] }

func onlyIf(condition bool, paths []string) []string {
	if condition {
		return paths
	}
	return nil
}
