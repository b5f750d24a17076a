package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prism/internal/lists"
	"prism/internal/local"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// hashed remembers what was learned of a file, for as long as its size and time stay the same.
type hashed struct {
	Stamp   string        `json:"stamp"`
	Object  string        `json:"object,omitempty"`
	Content record.Reason `json:"content,omitempty"`
	// Inspected is set once Content is known.
	Inspected bool `json:"inspected,omitempty"`
}

// disk reads the files of a work tree, and each at most once for as long as it does not change.
type disk struct {
	*Repo
	known, seen map[string]hashed
	// file is where they are kept.
	file string
}

// openDisk knows nothing of what was read under other attributes, which decide how git stores a file.
func (r *Repo) openDisk(now status) *disk {
	var attributes []string
	for file := range now.dirty {
		if path.Base(file) == ".gitattributes" {
			attributes = append(attributes, file+stampOf(r.lstat(file)))
		}
	}
	slices.Sort(attributes)
	file := objectsFolder + "/hashed-" + local.Key(append(attributes, r.Root, now.head)...)
	known, _ := local.Read[map[string]hashed](r.Local, file)
	return &disk{r, known, map[string]hashed{}, file}
}

func (d *disk) save() error {
	maps.DeleteFunc(d.seen, func(_ string, file hashed) bool { return file.Stamp == "" })
	if maps.Equal(d.seen, d.known) {
		return nil
	}
	return local.Write(d.Local, d.file, d.seen)
}

func stampOf(info fs.FileInfo, err error) string {
	if err != nil {
		return "none"
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

func (d *disk) lookUp(file string, info fs.FileInfo) hashed {
	if entry, found := d.seen[file]; found {
		return entry
	}
	entry := hashed{Stamp: stampOf(info, nil)}
	switch {
	case d.known[file].Stamp == entry.Stamp:
		entry = d.known[file]
	case time.Since(info.ModTime()) < 2*time.Second:
		entry.Stamp = "" // it could change again within its clock's last tick, and the stamp would not show it
	}
	d.seen[file] = entry
	return entry
}

func (r *Repo) lstat(file string) (fs.FileInfo, error) { return os.Lstat(filepath.Join(r.Root, file)) }

// contentOf says what keeps a new file out of a commit, if anything does.
func (d *disk) contentOf(file string) record.Reason {
	info, err := d.lstat(file)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	if info.Size() > change.HugeBytes {
		return record.Huge
	}
	entry := d.lookUp(file, info)
	if !entry.Inspected {
		content, _ := os.ReadFile(filepath.Join(d.Root, file)) // storing it will fail too, and say why
		entry.Content, entry.Inspected = change.ContentOf(file, content), true
		d.seen[file] = entry
	}
	return entry.Content
}

// startOf is the start of a file, as much as git looks at to tell text from other data.
func (r *Repo) startOf(file string) []byte {
	opened, err := os.Open(filepath.Join(r.Root, file))
	if err != nil {
		return nil
	}
	defer opened.Close()
	start, _ := io.ReadAll(io.LimitReader(opened, 8000)) // what cannot be read is taken for empty
	return start
}

// storeAll stores each file as an object, through the repository's own filters, and sets its Now.
func (d *disk) storeAll(ctx context.Context, files map[string]Dirty) error {
	var unread []string
	for file, entry := range files {
		info, err := d.lstat(file)
		switch {
		case err != nil || info.IsDir() || entry.mode == modeAbsent: // the last: untracked on purpose, and ignored now
			entry.Now = ""
		case info.Mode()&fs.ModeSymlink != 0:
			target, _ := os.Readlink(filepath.Join(d.Root, file))
			object, err := d.store(ctx, target)
			if err != nil {
				return err
			}
			entry.Now = versionOf(modeLink, object)
		default:
			if entry.mode == "" || entry.mode == modeSubmodule {
				entry.mode = d.modeOf(ctx, info)
			}
			object := d.lookUp(file, info).Object
			if entry.Now = versionOf(entry.mode, object); object == "" {
				unread = append(unread, file)
			}
		}
		files[file] = entry
	}
	objects, err := d.storeFiles(ctx, unread, files)
	for i, object := range objects {
		entry, known := files[unread[i]], d.seen[unread[i]]
		entry.Now, known.Object = versionOf(entry.mode, object), object
		files[unread[i]], d.seen[unread[i]] = entry, known
	}
	return err
}

func (r *Repo) modeOf(ctx context.Context, info fs.FileInfo) string {
	if info.Mode()&0o100 != 0 && r.heedsModes(ctx) {
		return modeProgram
	}
	return modeFile
}

func (r *Repo) heedsModes(ctx context.Context) bool {
	if r.fileMode == "" {
		out, _ := r.read(ctx, "config", "--type=bool", "--default=true", "core.fileMode")
		r.fileMode = cmp.Or(strings.TrimSpace(out), "true")
	}
	return r.fileMode == "true"
}

// storeFiles returns the objects of some files, as `git add` would make them.
func (r *Repo) storeFiles(ctx context.Context, names []string, files map[string]Dirty) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	settings := append(r.filterSettings(), "-c", "core.safecrlf=false")
	list := invocation{stdin: strings.Join(lists.Map(names, quote), "\n") + "\n"}
	out, err := r.private(ctx, list, append(settings, "hash-object", "-w", "--stdin-paths")...)
	objects := strings.Fields(out)
	for i := range objects {
		if r.keepsCRLF(ctx, names[i], files[names[i]].AtHead) {
			out, err = r.private(ctx, invocation{}, "hash-object", "-w", "--no-filters", "--", names[i])
			if objects[i] = strings.TrimSpace(out); err != nil {
				break
			}
		}
	}
	return objects, err
}

// keepsCRLF reports whether a file was committed with CRLF, and still has it. `git add` then converts nothing
// under core.autocrlf or text=auto, which hash-object cannot know.
func (r *Repo) keepsCRLF(ctx context.Context, file string, committed version) bool {
	if !isFile(committed) || !bytes.Contains(r.startOf(file), []byte("\r\n")) {
		return false
	}
	text, _ := r.private(ctx, invocation{}, "cat-file", "blob", objectOf(committed)) // if it is not here, it has none
	return strings.Contains(text, "\r\n")
}

func (r *Repo) store(ctx context.Context, content string) (string, error) {
	out, err := r.private(ctx, invocation{stdin: content}, "hash-object", "-w", "--stdin")
	return strings.TrimSpace(out), err
}

// onDisk gives the version that each of some files has on disk.
// Those that HEAD has keep its mode, if git ignores modes.
func (r *Repo) onDisk(ctx context.Context, atHead map[string]version) (map[string]version, error) {
	files, versions := map[string]Dirty{}, map[string]version{}
	for file, committed := range atHead {
		dirty := Dirty{AtHead: committed}
		if isFile(committed) && !r.heedsModes(ctx) {
			dirty.mode = committed[:len(modeFile)]
		}
		files[file] = dirty
	}
	err := (&disk{Repo: r, seen: map[string]hashed{}}).storeAll(ctx, files)
	for file, dirty := range files {
		versions[file] = dirty.Now
	}
	return versions, err
}

// filterSettings lets Git LFS store what it cleans where git's folder is read-only. A copy finds it there too.
func (r *Repo) filterSettings() []string {
	attributes, _ := os.ReadFile(filepath.Join(r.Root, ".gitattributes")) // most repositories have none
	_, noStorage := os.Stat(filepath.Join(r.Common, lfsFolder))
	if noStorage != nil && !bytes.Contains(attributes, []byte("filter=lfs")) || r.Writable() {
		return nil
	}
	storage, _ := r.Local.Folder(lfsFolder) // if it cannot be made, Git LFS says so
	return []string{"-c", "lfs.storage=" + storage}
}
