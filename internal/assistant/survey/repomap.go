package survey

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"prism/internal/prose"
)

const (
	symbolsPerFile = 10
	defaultCap     = 500
)

// declaration matches a line that declares something, in any language that does so with a keyword.
var declaration = prose.Pattern(`^(?:(?:export|default|pub(?:\(\w+\))?|public|private|internal|` +
	`abstract|final|static|async|data|sealed|local) )*` +
	`(?:(?:func|def|defmodule|class|function\*?|fn|fun|type|struct|enum|trait|interface|module|object|record) ` +
	`(?:\([^)]*\) )?([\pL_][\pL\d_.]*)` +
	`|const (\w+) = (?:async )?\(|[a-z]\w*[\w *]*[ *](\w+)\([^;]*$)`)

// Caps bound the map. When the user has set neither Files nor Lines, Bytes does.
type Caps struct{ Files, Lines, Bytes int }

// Map lists source files with their declarations. Where that does not fit it lists their names, or else their folders.
func Map(root string, files []string, caps Caps) string {
	sources := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		isUnder := func(part string) bool { return strings.Contains("/"+file, part) }
		return languages[path.Ext(file)] == "" || isTest(file) ||
			slices.ContainsFunc([]string{"/.", "/vendor/", "/node_modules/", "/testdata/"}, isUnder)
	})
	if caps.Files+caps.Lines > 0 {
		return declarations(root, sources, min(cmp.Or(caps.Files, defaultCap), cmp.Or(caps.Lines, defaultCap)))
	}
	if names := fileNames(sources); len(names) <= caps.Bytes {
		if full := declarations(root, sources, defaultCap); len(full) <= caps.Bytes {
			return full
		}
		return names
	}
	return folders(sources, caps.Bytes)
}

func declarations(root string, files []string, most int) string {
	var lines []string
	for _, file := range files[:min(len(files), most)] {
		var symbols []string
		for line := range strings.Lines(head(root, file)) {
			if line[0] < 'a' || line[0] > 'z' {
				continue
			}
			if match := declaration().FindStringSubmatch(line); match != nil && len(symbols) < symbolsPerFile {
				symbols = append(symbols, cmp.Or(match[1:]...))
			}
		}
		lines = append(lines, strings.TrimSuffix(file+": "+strings.Join(symbols, " "), ": "))
	}
	if len(files) > most {
		lines = append(lines, fmt.Sprintf("(%d more files)", len(files)-most))
	}
	return strings.Join(lines, "\n")
}

func fileNames(files []string) string {
	byFolder := map[string][]string{}
	for _, file := range files {
		byFolder[path.Dir(file)] = append(byFolder[path.Dir(file)], path.Base(file))
	}
	var lines []string
	for folder, names := range byFolder {
		lines = append(lines, folder+"/: "+strings.Join(names, " "))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// folders lists the fullest folders, two levels deep, that fit.
func folders(files []string, budget int) string {
	counts := map[string]int{}
	for _, file := range files {
		parts := strings.SplitN(path.Dir(file), "/", 3)
		counts[strings.Join(parts[:min(len(parts), 2)], "/")]++
	}
	var shown []string
	omitted := 0
	for _, folder := range byCount(counts) {
		entry := fmt.Sprintf("%s/(%d)", folder, counts[folder])
		if budget -= len(entry) + 1; budget >= len("(1000000 more files)") {
			shown = append(shown, entry)
		} else {
			omitted += counts[folder]
		}
	}
	if slices.Sort(shown); omitted > 0 {
		shown = append(shown, fmt.Sprintf("(%d more files)", omitted))
	}
	return strings.Join(shown, " ")
}
