// Prism takes a coding agent from a vague request to a verified commit.
package main

import (
	"context"
	"os"

	"prism/internal/cli"
	"prism/internal/userfile"
)

func main() {
	userfile.ForgetRelativeHomes()
	os.Exit(cli.Main(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
