package plugins

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"prism/internal/fault"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Places in a host's settings.
const (
	marketplaceKey = "extraKnownMarketplaces." + marketplaceName
	enabledKey     = "enabledPlugins"
	allowKey       = "permissions.allow"
)

// settings is a user's JSON file. Edits keep every other key, in its order. The first failure is kept for save.
type settings struct {
	path             string
	original, edited []byte
	err              error
}

// loadSettings refuses a file that it could not edit without losing something.
func loadSettings(path string) (*settings, error) {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if content = bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\uFEFF"))); len(content) == 0 {
		content = []byte("{}")
	}
	var shape struct {
		ExtraKnownMarketplaces, EnabledPlugins object
		Permissions                            struct{ Allow []string }
	}
	if err := json.Unmarshal(content, &shape); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(content[:syntax.Offset], []byte("\n")), err)
		} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("unexpected %s at /%s", mismatch.Value, mismatch.Field)
		}
		return nil, fault.Fail("correct the file, which must be plain JSON without comments, and try again",
			"%s is unchanged, since it cannot be read: %w", path, err)
	}
	return &settings{path: path, original: content, edited: content}, nil
}

func (s *settings) get(key string) gjson.Result { return gjson.GetBytes(s.edited, key) }

func (s *settings) set(key string, value json.RawMessage) {
	if s.err == nil {
		s.edited, s.err = sjson.SetRawBytes(s.edited, key, value)
	}
}

// remove deletes a key, and the containers that this leaves empty.
func (s *settings) remove(key string) {
	if s.err != nil || !s.get(key).Exists() {
		return
	}
	s.edited, s.err = sjson.DeleteBytes(s.edited, key)
	if dot := strings.LastIndex(key, "."); dot > 0 && strings.Trim(s.get(key[:dot]).Raw, "{}[] \t\r\n") == "" {
		s.remove(key[:dot])
	}
}

// allowed returns the position of a permission rule, or -1.
func (s *settings) allowed(rule string) int {
	return slices.IndexFunc(s.get(allowKey).Array(), func(entry gjson.Result) bool { return entry.Str == rule })
}

func (s *settings) save() error {
	if s.err != nil || bytes.Equal(s.edited, s.original) {
		return s.err
	}
	return writeFile(s.path, encode(json.RawMessage(s.edited)))
}

func enabledKeyOf(plugin string) string {
	return enabledKey + "." + gjson.Escape(plugin+"@"+marketplaceName)
}
