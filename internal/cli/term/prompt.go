// Package term reads from and draws on a terminal: prompts, tables, highlighting and the progress line.
package term

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	xterm "golang.org/x/term"
)

// IsTerminal reports whether a reader or a writer is a terminal.
func IsTerminal[Stream any](stream Stream) bool {
	file, isFile := any(stream).(*os.File)
	return isFile && xterm.IsTerminal(int(file.Fd()))
}

// Ask puts a question, and returns the answer in lower case.
func Ask(in io.Reader, out io.Writer, question string) string {
	fmt.Fprint(out, question+" ")
	answer, _ := bufio.NewReader(in).ReadString('\n') // no answer is a no
	return strings.ToLower(strings.TrimSpace(answer))
}

// Confirm asks for a yes. Anything else is a no.
func Confirm(in io.Reader, out io.Writer, question string) bool {
	answer := Ask(in, out, question+" [y/N]")
	return answer == "y" || answer == "yes"
}

// AskSecret puts a question, and reads the answer without showing it.
func AskSecret(terminal *os.File, out io.Writer, question string) ([]byte, error) {
	fmt.Fprint(out, question+" ")
	defer fmt.Fprintln(out)
	return xterm.ReadPassword(int(terminal.Fd()))
}
