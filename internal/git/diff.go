package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// Patches are kept up to these sizes, for one file and for all. Past them only the lines are counted.
const (
	longestPatch = 1 << 20
	longestDiff  = 6 << 20
)

// Diff compares two trees, file by file, and looks inside submodules.
func (r *Repo) Diff(ctx context.Context, from, to string) ([]change.FileDiff, error) {
	files, err := r.diff(ctx, from, to, "")
	for i := range files {
		local, _ := filepath.Rel(r.Project(), files[i].Path)
		files[i].Local = filepath.ToSlash(local)
	}
	return files, err
}

func (r *Repo) diff(ctx context.Context, from, to, prefix string) (files []change.FileDiff, err error) {
	if from == to {
		return nil, nil
	}
	var edits []record.Edit
	var patches []*patch
	args := []string{
		"-c", "core.quotePath=false", "-c", "core.bigFileThreshold=8m", "diff-tree", "-r", "-z", "--raw", "--patch",
		"--find-renames", "--src-prefix=a/" + prefix, "--dst-prefix=b/" + prefix, from, to,
	}
	err = r.throughFile(ctx, invocation{}, args, func(output io.Reader) (err error) {
		edits, patches, err = readDiff(bufio.NewReaderSize(output, 64<<10))
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, p := range patches {
		e := edits[i]
		if strings.HasPrefix(e.From, modeSubmodule) && strings.HasPrefix(e.To, modeSubmodule) && r.submodule(e.Path) != nil {
			// A submodule that lacks either commit is shown as the move from one to the other.
			within, err := r.submodule(e.Path).diff(ctx, objectOf(e.From), objectOf(e.To), prefix+e.Path+"/")
			if err == nil && len(within) > 0 {
				files = append(files, within...)
				continue
			}
		}
		file := change.FileDiff{Created: e.From == "", Deleted: e.To == "", Cut: p.cut}
		file.FileStat = record.FileStat{Path: prefix + e.Path, Added: p.added, Removed: p.removed}
		if file.Patch, file.Damage = change.Readable(p.text.String()); p.binary && r.recoded(ctx, e) {
			file.Damage = append(file.Damage, change.EncodingChanged)
		}
		files = append(files, file)
	}
	return files, nil
}

// recoded reports whether an edit turns a file into UTF-16, which git takes for binary, or back.
func (r *Repo) recoded(ctx context.Context, e record.Edit) bool {
	isWide := func(v version) bool {
		var mark [2]byte
		_ = r.throughFile(ctx, invocation{}, []string{"cat-file", "blob", objectOf(v)}, func(content io.Reader) error {
			_, err := io.ReadFull(content, mark[:])
			return err // so short a file has no mark
		})
		return mark == [2]byte{0xff, 0xfe} || mark == [2]byte{0xfe, 0xff}
	}
	return isFile(e.From) && isFile(e.To) && isWide(e.From) != isWide(e.To)
}

// patch is one path's part of a diff.
type patch struct {
	header              string
	text                bytes.Buffer
	added, removed      int
	inHunk, binary, cut bool
}

// readDiff reads git's raw records, and then a patch for each.
func readDiff(output *bufio.Reader) (edits []record.Edit, patches []*patch, err error) {
	var raw strings.Builder
	for field := ""; field != "\x00" && err == nil; raw.WriteString(field) {
		field, err = output.ReadString(0)
	}
	room := longestDiff
	for atStart := true; err == nil; {
		var piece []byte
		if piece, err = output.ReadSlice('\n'); len(piece) == 0 {
			break
		}
		// A path that changed from a file to a link has two patches, under one header.
		if atStart && bytes.HasPrefix(piece, []byte("diff --git ")) &&
			(len(patches) == 0 || patches[len(patches)-1].header != string(piece)) {
			patches = append(patches, &patch{header: string(piece)})
		}
		patches[len(patches)-1].take(piece, atStart, &room)
		if atStart = err == nil; errors.Is(err, bufio.ErrBufferFull) {
			err = nil
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return parseRaw(raw.String()), patches, err
}

// take adds a line, or a further piece of a long one, if there is room.
func (p *patch) take(piece []byte, atStart bool, room *int) {
	switch first := piece[0]; {
	case !atStart:
	case bytes.HasPrefix(piece, []byte("index ")): // it names objects, which no reader needs
		return
	case first == '@' || first == 'd':
		p.inHunk = first == '@'
	case p.inHunk && first == '+':
		p.added++
	case p.inHunk && first == '-':
		p.removed++
	case first == 'B':
		p.binary = true
	}
	switch {
	case p.cut:
	case len(piece) > min(*room, longestPatch-p.text.Len()):
		*room += p.text.Len()
		p.cut, p.text = true, *bytes.NewBufferString(p.header + "(too large to show: read the file)\n")
	default:
		*room -= len(piece)
		p.text.Write(piece)
	}
}
