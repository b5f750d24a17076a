package tools

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	_ "image/gif" // for the size of an image
	_ "image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
	"strings"

	"prism/internal/typed"
)

const (
	largestFile  = 32 << 20
	defaultLines = 2000
	longestLine  = 2000
)

type readParameters struct {
	Path   string `json:"file_path"`
	Offset int    `json:"offset,omitempty" help:"first line"`
	Limit  int    `json:"limit,omitempty"`
	Pages  string `json:"pages,omitempty" help:"PDF: 3 or 1-5"`
}

func (w *Workspace) read() Tool {
	const description = "Read a text, PDF, Word or notebook file, with line numbers."
	return Define("Read", description, func(p readParameters) (Action, error) {
		path := w.resolve(p.Path)
		action := w.readAction(path, w.show(path))
		action.Run = func(context.Context) (string, error) {
			content, err := w.load(path)
			if err != nil {
				return "", err
			}
			text, err := asText(path, content, p.Pages)
			if err != nil {
				return "", fmt.Errorf("%s: %w", w.show(path), err)
			}
			first := max(p.Offset, 1)
			shown, last, err := numbered(text, first, cmp.Or(max(p.Limit, 0), defaultLines), w.Budget)
			w.markSeen(path, content, first, last)
			return shown, err
		}
		return action, nil
	})
}

// load reads a regular file of a sane size.
func (w *Workspace) load(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch name := w.show(path); {
	case err != nil:
		return nil, w.fileError(err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file: Glob lists a folder", name)
	case info.Size() > largestFile:
		return nil, fmt.Errorf("%s is larger than %d MiB: use Grep, or head and tail", name, largestFile>>20)
	}
	return os.ReadFile(path)
}

func asText(path string, content []byte, pages string) (string, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".pdf":
		return pdfText(content, pages)
	case ".docx":
		return wordText(content)
	case ".ipynb":
		return notebookText(content)
	}
	if text, err := typed.Text(content); err == nil {
		return text, nil
	}
	if picture, format, err := image.DecodeConfig(bytes.NewReader(content)); err == nil {
		return fmt.Sprintf("A %s image of %d×%d pixels. You cannot see it.", format, picture.Width, picture.Height), nil
	}
	if bytes.IndexByte(content, 0) >= 0 {
		return "", fmt.Errorf("it is a binary file of %d bytes", len(content))
	}
	return strings.ToValidUTF8(string(content), "\uFFFD"), nil
}

// numbered also returns the number of the last line that it shows, or wholeFile if that is the end.
func numbered(text string, first, limit, budget int) (shown string, last int, err error) {
	if text == "" {
		return "The file is empty.", wholeFile, nil
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if first > len(lines) {
		return "", 0, fmt.Errorf("the file has only %d lines", len(lines))
	}
	const roomForTheNote = 100
	var out strings.Builder
	for number := first; number <= len(lines); number++ {
		line := fmt.Sprintf("%d\t%.*s", number, longestLine, lines[number-1])
		if !strings.HasSuffix(line, lines[number-1]) {
			line += "[… the line goes on]"
		}
		if number-first == limit || number > first && out.Len()+len(line) > budget-roomForTheNote {
			fmt.Fprintf(&out, "[%d more lines: go on with offset %d]", len(lines)-number+1, number)
			return out.String(), number - 1, nil
		}
		out.WriteString(line + "\n")
	}
	return out.String(), wholeFile, nil
}
