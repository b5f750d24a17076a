package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

type agent struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string
	Spec       spec
}

type provider struct {
	Type, Model, Timeout, Mode string
	ExtraArgs                  []string `yaml:"extraArgs"`
}

type spec struct {
	Description, Route, Output, Timeout string
	Provider                            provider
	Permissions                         struct{ Mode string }
	Env                                 map[string]string
	Children                            []child
	OnNonZero                           string `yaml:"onNonZero"`
	OnExhausted                         string `yaml:"onExhausted"`
	MaxIterations                       int    `yaml:"maxIterations"`
	ResponseKey                         string `yaml:"responseKey"`

	body string
}

type child struct {
	Ref, Alias, Route string
	Default           bool
}

// node is an agent at its place in a tree.
type node struct {
	ID       string  `json:"effectiveId"`
	Kind     string  `json:"kind"`
	Route    string  `json:"route,omitempty"`
	Default  bool    `json:"default,omitempty"`
	Children []*node `json:"children,omitempty"`

	spec spec
}

// read parses one file. A field that the double does not know is an error, so it cannot be ignored unseen.
func read(file string) (a agent, err error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return a, err
	}
	front, body, _ := strings.Cut(strings.TrimPrefix(string(content), "---\n"), "\n---\n")
	decoder := yaml.NewDecoder(strings.NewReader(front + "\n"))
	decoder.KnownFields(true)
	err = decoder.Decode(&a)
	a.Spec.body = body
	if err = errors.Join(err, a.check()); err != nil {
		return a, fmt.Errorf("%s: %w", file, err)
	}
	return a, nil
}

func (a agent) check() error {
	s := a.Spec
	inputs := strings.Count(s.body, ".Input") + strings.Count(s.body, ".Prompt")
	switch {
	case a.APIVersion != "callee.metalagman.dev/v1alpha1" || s.Description == "" || strings.TrimSpace(s.body) == "":
		return errors.New("the apiVersion, description or body is missing")
	case a.Kind == "Role" && (inputs != 1 || !strings.Contains(s.body, "{{ .Input }}") || s.Provider.Type == ""):
		return errors.New("a Role needs a provider and exactly one bare {{ .Input }}")
	}
	texts := []string{s.body, s.Route, s.Output}
	for _, value := range s.Env {
		texts = append(texts, value)
	}
	for _, text := range texts {
		if _, err := parse(text); err != nil {
			return err
		}
	}
	return nil
}

// load reads every file of a root, as Callee does, and resolves one agent's tree.
func load(root, id string) (*node, error) {
	agents := map[string]agent{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if id, isAgent := strings.CutSuffix(name, ".md"); isAgent && err == nil {
			agents[id], err = read(filepath.Join(root, name))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var used []string
	var resolve func(child) (*node, error)
	resolve = func(edge child) (*node, error) {
		a, found := agents[edge.Ref]
		n := &node{ID: cmp.Or(edge.Alias, edge.Ref), Kind: a.Kind, Route: edge.Route, Default: edge.Default, spec: a.Spec}
		if !found {
			return nil, fmt.Errorf("agent %q was not found", edge.Ref)
		}
		if slices.Contains(used, n.ID) {
			return nil, fmt.Errorf("the effective ID %q appears twice", n.ID)
		}
		used = append(used, n.ID)
		for _, edge := range a.Spec.Children {
			below, err := resolve(edge)
			if err != nil {
				return nil, err
			}
			n.Children = append(n.Children, below)
		}
		return n, nil
	}
	return resolve(child{Ref: id})
}
