package plugins

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prism/internal/userfile"
)

// Files maps paths, relative to the repository and with forward slashes, to contents.
type Files map[string][]byte

func (f Files) paths() []string { return slices.Sorted(maps.Keys(f)) }

// under returns the files in a folder, with their paths made relative to it.
func (f Files) under(dir string) Files {
	found := Files{}
	for name, content := range f {
		if relative, ok := strings.CutPrefix(name, dir+"/"); ok {
			found[relative] = content
		}
	}
	return found
}

// Write makes the folder root hold the files, and nothing else in the generator's own folders. It returns the paths
// that it changed.
func Write(root string, files Files) ([]string, error) {
	var changed []string
	for _, name := range files.paths() {
		target := filepath.Join(root, name)
		if current, err := os.ReadFile(target); err == nil && bytes.Equal(current, files[name]) {
			continue
		}
		if err := writeFile(target, files[name]); err != nil {
			return changed, err
		}
		changed = append(changed, name)
	}
	for _, name := range strayFiles(os.DirFS(root), files) {
		if err := removeFile(filepath.Join(root, name), root); err != nil {
			return changed, err
		}
		changed = append(changed, name)
	}
	return changed, nil
}

// strayFiles lists the files in the generator's own folders that it did not make.
func strayFiles(root fs.FS, files Files) []string {
	dirs := []string{PackDir, moduleDir}
	for _, plugin := range Catalog {
		dirs = append(dirs, plugin.dir())
	}
	var found []string
	for _, dir := range dirs {
		for _, name := range filesIn(root, dir) {
			if _, generated := files[name]; !generated {
				found = append(found, name)
			}
		}
	}
	return found
}

// filesIn lists the files below a folder, which need not exist.
func filesIn(root fs.FS, dir string) []string {
	var names []string
	_ = fs.WalkDir(root, dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func writeFile(name string, content []byte) error { return userfile.Write(name, content, 0o644) }

// removeFile deletes a file, and the folders below top that this leaves empty.
func removeFile(name, top string) error {
	if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := filepath.Dir(name); len(dir) > len(top) && removeIfEmpty(dir); {
		dir = filepath.Dir(dir)
	}
	return nil
}

// removeIfEmpty spares a link to a folder, which os.Remove would delete whatever the folder holds.
func removeIfEmpty(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && os.Remove(dir) == nil
}

// IsCheckout reports whether a folder is the top of Prism's source.
func IsCheckout(root string) bool {
	_, err := os.Stat(filepath.Join(root, "plugins", "source"))
	return err == nil
}
