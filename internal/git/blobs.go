package git

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"prism/internal/local"
)

// hashed remembers a file's object for as long as its size and time stay the same.
type hashed struct {
	Stamp  string `json:"stamp"`
	Object string `json:"object"`
}

// readFiles stores each dirty file as an object, through the repository's own filters.
func (r *Repo) readFiles(ctx context.Context, dirty map[string]Dirty) error {
	cacheName := "objects/hashed-" + local.Key(r.Root)
	cache, _ := local.Read[map[string]hashed](r.Local, cacheName)
	settled := map[string]hashed{}
	var unread []string
	for file, entry := range dirty {
		info, err := os.Lstat(filepath.Join(r.Root, file))
		if err != nil || info.IsDir() || entry.mode == modeAbsent { // the last: untracked on purpose, and ignored now
			continue
		}
		var object string
		switch {
		case info.Mode()&fs.ModeSymlink != 0:
			target, _ := os.Readlink(filepath.Join(r.Root, file))
			entry.mode = modeLink
			if object, err = r.store(ctx, target); err != nil {
				return err
			}
		case entry.mode != modeFile && entry.mode != modeProgram:
			entry.mode = modeOf(info)
			fallthrough
		default:
			stamp := fmt.Sprint(info.Size(), info.ModTime().UnixNano())
			if cache[file].Stamp == stamp {
				object = cache[file].Object
			} else {
				unread = append(unread, file)
			}
			// A file could change again within its clock's last tick without its stamp showing it.
			if time.Since(info.ModTime()) > 2*time.Second {
				settled[file] = hashed{stamp, object}
			}
		}
		entry.Now = versionOf(entry.mode, object)
		dirty[file] = entry
	}
	if len(unread) == 0 {
		return nil
	}
	var paths strings.Builder
	for _, file := range unread {
		paths.WriteString(quote(file) + "\n")
	}
	out, err := r.private(ctx, invocation{stdin: paths.String()}, "-c", "core.safecrlf=false", "hash-object", "-w", "--stdin-paths")
	if err != nil {
		return err
	}
	for i, object := range strings.Fields(out) {
		entry := dirty[unread[i]]
		entry.Now = versionOf(entry.mode, object)
		dirty[unread[i]] = entry
		if known, keep := settled[unread[i]]; keep {
			settled[unread[i]] = hashed{known.Stamp, object}
		}
	}
	if maps.Equal(settled, cache) {
		return nil
	}
	return local.Write(r.Local, cacheName, settled)
}

func modeOf(info fs.FileInfo) string {
	if info.Mode()&0o100 != 0 {
		return modeProgram
	}
	return modeFile
}

func (r *Repo) store(ctx context.Context, content string) (string, error) {
	out, err := r.private(ctx, invocation{stdin: content}, "hash-object", "-w", "--stdin")
	return strings.TrimSpace(out), err
}
