package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
	"gopkg.in/yaml.v3"

	"prism/internal/fault"
	"prism/internal/typed"
)

// Set writes a key into the file that it belongs to, and keeps the file's comments and other keys.
func Set(project string, key Key, values []string) error {
	values, err := key.check(values)
	if err != nil {
		return &fault.Refusal{Code: fault.InvalidConfig, Message: key.Name + " " + err.Error(), Remedy: "prism config --help"}
	}
	file := File(key.Scope, project)
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var document, value yaml.Node
	text, err := typed.Text(data)
	if err == nil {
		err = yaml.Unmarshal([]byte(text), &document)
	}
	var out bytes.Buffer
	if err == nil && document.Kind == 0 {
		out.WriteString(text) // nothing but comments, which the parser does not return
		document = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
	}
	if err != nil || document.Content[0].Kind != yaml.MappingNode {
		return &fault.Refusal{Code: fault.InvalidConfig, Message: file + " cannot be read, so it was left as it is", Remedy: "edit " + file}
	}
	if key.List {
		err = value.Encode(values)
	} else {
		err = value.Encode(values[0])
	}
	put(document.Content[0], key.Name, &value)
	if out.Len() > 0 && !bytes.HasSuffix(out.Bytes(), []byte("\n")) {
		out.WriteString("\n")
	}
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err = errors.Join(err, encoder.Encode(&document), encoder.Close()); err != nil {
		return err
	}
	return save(file, key.Scope, out.Bytes())
}

func put(mapping *yaml.Node, name string, value *yaml.Node) {
	for i := 0; i < len(mapping.Content); i += 2 {
		if typed.Key(mapping.Content[i].Value) == name {
			value.LineComment, value.FootComment = mapping.Content[i+1].LineComment, mapping.Content[i+1].FootComment
			mapping.Content[i+1] = value
			return
		}
	}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name}, value)
}

func save(file string, scope Scope, content []byte) error {
	mode := fs.FileMode(0o644)
	if scope == User {
		mode = 0o600 // it may hold keys
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return maybe.WriteFile(file, content, mode)
}
