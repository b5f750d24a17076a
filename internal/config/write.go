package config

import (
	"bytes"
	"errors"

	"gopkg.in/yaml.v3"

	"prism/internal/confined"
	"prism/internal/fault"
	"prism/internal/local"
	"prism/internal/typed"
	"prism/internal/userfile"
)

// Set writes a key into the file that it belongs to, and keeps the file's comments and other keys.
func Set(project string, key Key, values []string) error {
	return Change(project, key, func() ([]string, error) { return values, nil })
}

// Change is Set for values that depend on the present ones: no other process writes once newValues has been called.
func Change(project string, key Key, newValues func() ([]string, error)) error {
	unlock, err := lock(key.Scope, project)
	if err != nil {
		return err
	}
	defer unlock()
	values, err := newValues()
	if err != nil {
		return err
	}
	if values, err = key.check(values); err == nil {
		err = key.Admit(values)
	}
	if err != nil {
		return fault.Refuse(fault.InvalidConfig, "prism config --help", "%s %v", key.Name, err)
	}
	data, err := readStart(key.Scope, project)
	if err != nil {
		return err
	}
	if data, err = withKey(File(key.Scope, project), data, key, values); err != nil {
		return err
	}
	return save(key.Scope, project, data)
}

func lock(scope Scope, project string) (unlock func(), err error) {
	if scope == Project {
		return local.Dir(project).Lock("config")
	}
	if err := RequireHome(); err != nil {
		return nil, err
	}
	return userfile.Lock(File(User, ""))
}

// withKey is a file's content with a key set.
func withKey(file string, data []byte, key Key, values []string) ([]byte, error) {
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
	if err != nil || document.Content[0].Kind != yaml.MappingNode || len(data) > largestFile {
		return nil, fault.Refuse(fault.InvalidConfig, "edit "+file, "%s cannot be read, so it was left as it is", file)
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
	err = errors.Join(err, encoder.Encode(&document), encoder.Close())
	return out.Bytes(), err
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

func save(scope Scope, project string, content []byte) error {
	if scope == User {
		return userfile.Write(File(User, ""), content, 0o600) // it may hold keys
	}
	root, err := confined.Open(project)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.Replace(ProjectFile, content)
}
