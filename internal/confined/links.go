package confined

import (
	"os"
	"path/filepath"
	"strings"
)

// RealPath gives the file that an absolute path leads to, whether or not that exists.
func RealPath(path string) string { return realPath(path, 0) }

func realPath(path string, links int) string {
	const mostLinks = 40
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent, name := filepath.Split(strings.TrimRight(path, string(filepath.Separator)))
	if parent == "" {
		return path
	}
	parent = realPath(parent, links)
	target, err := os.Readlink(filepath.Join(parent, name))
	switch {
	case err != nil || links == mostLinks:
		return filepath.Join(parent, name)
	case filepath.IsAbs(target):
		return realPath(target, links+1)
	}
	return realPath(parent+string(filepath.Separator)+target, links+1)
}
