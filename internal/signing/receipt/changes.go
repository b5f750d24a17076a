package receipt

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"prism/internal/git"
	"prism/lifecycle/record"
)

// Lines is a hash of the lines that a change adds, less one of those that it removes.
// It survives a clean rebase, and the hashes of two changes add up to that of their squash.
type Lines uint64

// MarshalText writes it in hexadecimal.
func (l Lines) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%016x", uint64(l)), nil }

// UnmarshalText reads what MarshalText wrote.
func (l *Lines) UnmarshalText(text []byte) error {
	value, err := strconv.ParseUint(string(text), 16, 64)
	*l = Lines(value)
	return err
}

func linesOf(content git.Content) Lines {
	var sum Lines
	add := func(line []byte) {
		hash := sha256.Sum256(line)
		sum += Lines(binary.BigEndian.Uint64(hash[:]))
	}
	add([]byte(content.Mode))
	for line := range bytes.Lines(content.Data) {
		add(line)
	}
	return sum
}

// Describe turns edits into a receipt's entries.
func Describe(
	ctx context.Context, read func(context.Context, string) (git.Content, error), edits []record.Edit,
) ([]File, error) {
	files := make([]File, len(edits))
	for i, edit := range edits {
		before, err := read(ctx, edit.From)
		if err != nil {
			return nil, err
		}
		after, err := read(ctx, edit.To)
		if err != nil {
			return nil, err
		}
		files[i] = File{Path: edit.Path, Before: edit.From, After: edit.To, Lines: linesOf(after) - linesOf(before)}
	}
	return files, nil
}

// AddsUp reports whether the changes that receipts list for a path add up to its actual change.
//
// Where the file began as a receipt says, it must end byte for byte as they say. Where a rebase has
// moved its beginning, the same lines must have come and gone.
func AddsUp(listed []File, actual File) bool {
	var sum Lines
	for _, file := range listed {
		sum += file.Lines
	}
	reached := []string{actual.Before}
	for i := 0; i < len(reached); i++ {
		for _, file := range listed {
			if file.Before == reached[i] && !slices.Contains(reached, file.After) {
				reached = append(reached, file.After)
			}
		}
	}
	if len(reached) > 1 {
		return slices.Contains(reached, actual.After)
	}
	return len(listed) > 0 && sum == actual.Lines
}
