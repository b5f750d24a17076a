package git

import (
	"context"
	"errors"

	"prism/internal/lists"
	"prism/lifecycle/record"
)

// Texts is a file as it was before the change, and as it is. It need not be one that changed.
func (c *Change) Texts(ctx context.Context, file string) (before, after string, err error) {
	edit, err := c.editOf(ctx, file)
	if err != nil {
		return "", "", err
	}
	from, _ := c.repo.Content(ctx, edit.From) // it may have gone with .prism/local
	to, err := c.repo.Content(ctx, edit.To)
	return string(from.Data), string(to.Data), err
}

func (c *Change) editOf(ctx context.Context, file string) (record.Edit, error) {
	if edit := lists.Find(c.Edits, func(edit record.Edit) bool { return edit.Path == file }); edit != nil {
		return *edit, nil
	}
	present, err := c.repo.versionsIn(ctx, c.now.ID, []string{file})
	return record.Edit{Path: file, From: present[file], To: present[file]}, err
}

// Rewritten returns the ID of a tree in which some of the change's files have other texts.
func (c *Change) Rewritten(ctx context.Context, tree string, texts map[string]string) (string, error) {
	files := map[string]version{}
	for file, text := range texts {
		edit, err := c.editOf(ctx, file)
		object, storeErr := c.repo.store(ctx, text)
		if err = errors.Join(err, storeErr); err != nil {
			return "", err
		}
		if isFile(edit.To) {
			files[file] = versionOf(edit.To[:len(modeFile)], object)
		}
	}
	return c.repo.variant(ctx, tree, files)
}
