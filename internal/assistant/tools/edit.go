package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/renameio/v2/maybe"

	"prism/internal/markdown"
	"prism/internal/prose"
)

// EditGrant covers Edit and Write on the project's ordinary files.
const EditGrant = "Edit"

const byteOrderMark = "\uFEFF"

type editParameters struct {
	Path string `json:"file_path"`
	Old  string `json:"old_string"`
	New  string `json:"new_string"`
	All  bool   `json:"replace_all,omitempty"`
}

type writeParameters struct {
	Path    string `json:"file_path"`
	Content string `json:"content"`
}

func (w *Workspace) edit() Tool {
	const description = "Replace exact text in a file. old_string must occur once, unless replace_all."
	return Define("Edit", description, func(p editParameters) (Action, error) {
		path := w.resolve(p.Path)
		before, err := w.load(path)
		if err != nil {
			return Action{}, err
		}
		// Whether a text matches would tell the model what a file holds that it may not read.
		seen, same, whole := w.seenState(path, before)
		if seen && !same || !seen && w.readConcern(path) != "" {
			return Action{}, w.unreadError(path, seen)
		}
		text := string(before)
		old, replacement := withLineEndsOf(text, p.Old), withLineEndsOf(text, p.New)
		if !strings.Contains(text, old) && strings.Contains(text, p.Old) { // the file's line ends are mixed
			old, replacement = p.Old, p.New
		} else if other := withLineEndsOf("\r\n", p.Old); !strings.Contains(text, old) {
			old, replacement = other, withLineEndsOf("\r\n", p.New)
		}
		count := strings.Count(text, old)
		switch {
		// In an 8-bit encoding, ASCII alone is sure to have the same bytes.
		case !isUTF8(before) && (strings.Contains(text, "\x00") ||
			strings.ContainsFunc(old+replacement, func(r rune) bool { return r > unicode.MaxASCII })):
			return Action{}, w.notUTF8Error(path)
		case old == "":
			return Action{}, errors.New("old_string is empty: Write creates a file")
		case old == replacement:
			return Action{}, errors.New("old_string and new_string are the same")
		case count == 0:
			return Action{}, errors.New("old_string is not in the file: " +
				"Read it, and copy the text exactly, without the line numbers")
		case count > 1 && !p.All:
			return Action{}, fmt.Errorf("old_string occurs %d times: add the lines around it, or set replace_all", count)
		}
		return w.replaceAction(path, before, strings.ReplaceAll(text, old, replacement), whole,
			"Replaced "+prose.Count(count, "occurrence")+".")
	})
}

func (w *Workspace) write() Tool {
	return Define("Write", "Create a file, or replace one that you have read.", func(p writeParameters) (Action, error) {
		path := w.resolve(p.Path)
		before, err := w.load(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Action{}, err
		}
		if !isUTF8(before) {
			return Action{}, w.notUTF8Error(path)
		}
		after := p.Content
		if len(before) > 0 {
			if seen, same, whole := w.seenState(path, before); !same {
				return Action{}, w.unreadError(path, seen)
			} else if !whole {
				return Action{}, fmt.Errorf("you have not read all of %s, and the rest would be lost: "+
					"use Edit, or Read it to its end", w.show(path))
			}
			if after = withLineEndsOf(string(before), after); bytes.HasPrefix(before, []byte(byteOrderMark)) {
				after = byteOrderMark + strings.TrimPrefix(after, byteOrderMark)
			}
		}
		return w.replaceAction(path, before, after, true,
			"Wrote "+prose.Count(len(slices.Collect(strings.Lines(after))), "line")+".")
	})
}

func (w *Workspace) unreadError(path string, seen bool) error {
	if seen {
		return fmt.Errorf("%s has changed since you read it: Read it again", w.show(path))
	}
	return fmt.Errorf("%s exists, and you have not read it: Read it first", w.show(path))
}

func isUTF8(content []byte) bool { return utf8.Valid(content) && bytes.IndexByte(content, 0) < 0 }

func (w *Workspace) notUTF8Error(path string) error {
	return fmt.Errorf("%s is not UTF-8 text, and this would corrupt it: convert it first, or Write another file",
		w.show(path))
}

// withLineEndsOf gives a text the line end that most of a file's lines have.
func withLineEndsOf(file, text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if 2*strings.Count(file, "\r\n") > strings.Count(file, "\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// replaceAction is the action of swapping a file's content in one step.
// known says that the model knows all of the new one.
func (w *Workspace) replaceAction(path string, before []byte, after string, known bool, report string) (Action, error) {
	name := w.show(path)
	if strings.EqualFold(filepath.Ext(path), ".ipynb") && json.Valid(before) && !json.Valid([]byte(after)) {
		return Action{}, fmt.Errorf("%s would no longer be JSON: Read shows only its cells, so see its own text with cat",
			name)
	}
	action := Action{Subject: name, Warning: w.writeConcern(path), Asks: true, Writes: true}
	if _, hunks, differs := strings.Cut(udiff.Unified("", "", string(before), after), "\n@@"); differs {
		action.Detail = markdown.Fenced("diff", "@@"+hunks)
	}
	if action.Warning == "" {
		action.Grants = []string{EditGrant}
	}
	action.Run = func(context.Context) (string, error) {
		// A person may take minutes to answer, and edit the file meanwhile.
		if now, _ := w.load(path); !bytes.Equal(now, before) || w.resolve(path) != path {
			return "", w.unreadError(path, true)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
			return "", fmt.Errorf("%s is read-only", name)
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return "", err
		}
		if err := maybe.WriteFile(path, []byte(after), 0o644); err != nil {
			return "", err
		}
		if w.markSeen(path, []byte(after), 1, 0); known {
			w.markSeen(path, []byte(after), 1, wholeFile)
		}
		return report, nil
	}
	return action, nil
}
