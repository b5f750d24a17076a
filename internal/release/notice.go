package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// linkedPackage is what `go list` says of a package in the binary.
type linkedPackage struct {
	Dir, Root  string
	EmbedFiles []string
	// Module is nil in the standard library.
	Module *module
}

type module struct {
	Path, Version string
	Main          bool
	Replace       *module
}

// inCheckout reports whether a folder of Prism's source stands in for the module.
// With no licence, that is Prism's own code.
func (m *module) inCheckout() bool {
	return m != nil && m.Replace != nil && strings.HasPrefix(m.Replace.Path, "./")
}

// linkedPackages lists the packages of prism on every system that it is released for.
func linkedPackages(ctx context.Context) ([]linkedPackage, error) {
	var packages []linkedPackage
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.CommandContext(ctx, "go", "list", "-deps", "-json=Dir,Root,EmbedFiles,Module", "prism/cmd/prism")
		list.Env, list.Stderr = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0"), os.Stderr
		out, err := list.Output()
		if err != nil {
			return nil, fmt.Errorf("list the packages for %s: %w", system, err)
		}
		for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
			var p linkedPackage
			if err := decoder.Decode(&p); err != nil {
				return nil, err
			}
			packages = append(packages, p)
		}
	}
	return packages, nil
}

const preface = `The prism binary holds the work of others, under the licences below. The source of
each Go module is what "go mod download MODULE@VERSION" fetches.
`

// notice gives the licences of the packages in full. It fails rather than leave one out.
func notice(packages []linkedPackage) (string, error) {
	texts := map[string]string{}
	for _, p := range packages {
		find := p.licenceFiles
		if p.Module != nil && p.Module.Main {
			find = p.embeddedLicences
		}
		found, err := find()
		if err != nil {
			return "", err
		}
		maps.Copy(texts, found)
	}
	var out strings.Builder
	out.WriteString(preface)
	for _, title := range slices.Sorted(maps.Keys(texts)) {
		text := strings.Trim(texts[title], "\r\n")
		fmt.Fprintf(&out, "\n%[1]s\n%[2]s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 80), title, text)
	}
	return out.String(), nil
}

var licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice|patents)\b`)

// licenceFiles reads, by title, those in a package's folder and in each above it, up to the top of its module.
func (p linkedPackage) licenceFiles() (map[string]string, error) {
	owner := "Go"
	if p.Module != nil {
		owner = p.Module.Path + "@" + p.Module.Version
	}
	texts := map[string]string{}
	for dir := p.Dir; len(dir) >= len(p.Root); dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenceName.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			texts[owner+": "+p.relative(path)] = string(text)
		}
	}
	if len(texts) == 0 && !p.Module.inCheckout() {
		return nil, fmt.Errorf("%s has no licence file in %s, so it cannot be released", owner, p.Root)
	}
	return texts, nil
}

// embeddedLicences reads, by title, those of the data that one of Prism's own packages embeds. Data from
// elsewhere opens with its licence, in lines that begin with #.
func (p linkedPackage) embeddedLicences() (map[string]string, error) {
	texts := map[string]string{}
	for _, name := range p.EmbedFiles {
		path := filepath.Join(p.Dir, name)
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if !bytes.Contains(content, []byte("Copyright")) {
			continue
		}
		var head strings.Builder
		for line := range strings.Lines(string(content)) {
			comment, isComment := strings.CutPrefix(line, "#")
			if !isComment {
				break
			}
			head.WriteString(strings.TrimPrefix(comment, " "))
		}
		if !strings.Contains(head.String(), "Copyright") {
			return nil, fmt.Errorf("%s names a copyright: open it with its licence, in lines that begin with #", path)
		}
		texts["Data in "+p.relative(path)] = head.String()
	}
	return texts, nil
}

func (p linkedPackage) relative(path string) string { return filepath.ToSlash(path[len(p.Root)+1:]) }
