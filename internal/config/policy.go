package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"prism/approval"
	"prism/internal/typed"
)

// The files of a project's policy, relative to it.
const (
	ProjectFile = ".prism/config.yaml"
	SignersFile = ".prism/allowed_signers"
)

// Signed reports whether only signed approvals count.
func (c Config) Signed() bool { return c.Value(Approval) == "signed" }

// Parse reads a project's settings from the content of its file.
func Parse(data []byte) (Config, error) {
	config := Config{values: map[string][]string{}}
	err := config.read(Project, ProjectFile, data)
	return config, err
}

// ParseSigners reads the content of SignersFile.
func ParseSigners(data []byte) (approval.Signers, error) {
	text, err := typed.Text(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", SignersFile, err)
	}
	return approval.Signers(text), nil
}

// Globs are patterns relative to the project. One without a slash matches at any depth, and one that
// ends in a slash matches all below that folder.
type Globs []string

// Match reports whether any of them matches a path.
func (g Globs) Match(file string) bool {
	return slices.ContainsFunc(g, func(glob string) bool {
		if glob = strings.TrimPrefix(glob, "./"); strings.HasSuffix(glob, "/") {
			glob += "**"
		} else if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		return doublestar.MatchUnvalidated(glob, file)
	})
}
