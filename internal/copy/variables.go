package copy //nolint:predeclared // see place.go

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prism/internal/lists"
)

// Variables are those of an environment that name the work tree, such as an active venv's, made to name the copy.
func (s *Scratch) Variables(environ []string) (moved []string) {
	values := map[string]string{}
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		isOwn := name == "HOME" || strings.HasPrefix(name, "PRISM_") || strings.HasPrefix(name, "BEADS_")
		if values[name] = s.relocate(value); values[name] != value && !isOwn {
			moved = append(moved, name+"="+values[name])
		}
	}
	if folders := s.editables(values["PATH"]); len(folders) > 0 {
		folders = append(filepath.SplitList(values["PYTHONPATH"]), folders...)
		moved = append(moved, "PYTHONPATH="+strings.Join(folders, string(os.PathListSeparator)))
	}
	return moved
}

// editables lists the copy's folders for what a Python outside the work tree, such as conda's, imports from inside it.
// That Python is not copied, so a check would otherwise test the work tree's code.
func (s *Scratch) editables(searchPath string) (folders []string) {
	for _, programs := range filepath.SplitList(searchPath) {
		if !filepath.IsAbs(programs) || strings.HasPrefix(programs, s.Root) {
			continue
		}
		packages := filepath.Join(programs, "..", "lib", "python*", "site-packages")
		pathFiles, _ := filepath.Glob(filepath.Join(packages, "*.pth"))
		origins, _ := filepath.Glob(filepath.Join(packages, "*.dist-info", "direct_url.json"))
		for _, folder := range slices.Concat(lists.Map(append(pathFiles, origins...), foldersIn)...) {
			if inCopy := s.relocate(folder); inCopy != folder && filepath.IsAbs(folder) {
				folders = append(folders, inCopy)
			}
		}
	}
	return lists.Unique(folders)
}

// foldersIn reads where an editable install leads: the lines of a .pth file, or the address in a direct_url.json.
func foldersIn(file string) []string {
	text, _ := os.ReadFile(file) // what cannot be read is not imported either
	var origin struct {
		URL    string                  `json:"url"`
		Folder struct{ Editable bool } `json:"dir_info"`
	}
	if json.Unmarshal(text, &origin) != nil {
		return lists.Map(strings.Split(string(text), "\n"), strings.TrimSpace)
	}
	if address, err := url.Parse(origin.URL); err == nil && origin.Folder.Editable {
		return []string{address.Path}
	}
	return nil
}
