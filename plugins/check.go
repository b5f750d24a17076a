package plugins

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Finding is one drift: where it is, what is wrong, and what to do.
type Finding struct {
	File    string `json:"file"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
}

const (
	regenerate = "run `make generate`"
	editSource = "make the change in the generator's source instead, and run `make generate`"
)

// checker gathers the findings about one checkout.
type checker struct {
	root     fs.FS
	findings []Finding
}

func (c *checker) report(file, fix, format string, args ...any) {
	c.findings = append(c.findings, Finding{file, fmt.Sprintf(format, args...), fix})
}

// read returns a file's content, or nil if it cannot be read.
func (c *checker) read(name string) []byte {
	content, _ := fs.ReadFile(c.root, name)
	return content
}

// Check compares a checkout with the files that Generate gives, and its documents with the tree of commands.
func Check(root fs.FS, want Files, commands Command) []Finding {
	c := &checker{root: root}
	c.checkSource()
	c.checkGenerated(want)
	c.checkMirrors()
	c.checkSchemas()
	c.checkDocs(commands)
	slices.SortStableFunc(c.findings, func(a, b Finding) int { return cmp.Compare(a.File, b.File) })
	return c.findings
}

// checkSource catches a binary that would generate from older templates than the checkout's.
func (c *checker) checkSource() {
	for _, name := range filesIn(source, "source") {
		embedded, _ := source.ReadFile(name)
		if current := c.read("plugins/" + name); current != nil && !bytes.Equal(current, embedded) {
			c.report("plugins/"+name, regenerate, "differs from the source that this prism was built with")
		}
	}
}

// checkGenerated uses the recorded digests to tell a file that somebody edited from one that its source has outrun.
func (c *checker) checkGenerated(want Files) {
	recorded := recordedDigests(c.read(ownershipPath))
	for _, name := range want.paths() {
		got := c.read(name)
		sum, locked := recorded[name]
		switch {
		case got == nil:
			c.report(name, regenerate, "is missing")
		case bytes.Equal(got, want[name]):
		case bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want[name]):
			c.report(name, regenerate, "has CRLF line ends")
		case locked && sum != digest(got) && strings.HasPrefix(name, PackDir+"/"):
			c.report(name, editSource, "was edited by hand: it no longer has the pack digest in %s", ownershipPath)
		case locked && sum != digest(got):
			c.report(name, editSource, "was edited by hand: it no longer has the digest in %s", ownershipPath)
		default:
			c.report(name, regenerate, "is stale: from line %d it is not what the generator writes",
				firstDifference(got, want[name]))
		}
	}
	for _, name := range strayFiles(c.root, want) {
		c.report(name, "delete it, or add it to the generator", "is an extra file in a generated folder")
	}
}

func firstDifference(a, b []byte) (line int) {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return 1 + bytes.Count(a[:same], []byte("\n"))
}

func (c *checker) checkMirrors() {
	for _, plugin := range Catalog {
		for _, skill := range plugin.All() {
			canonical, flat := c.read(plugin.skillPath(skill)), c.read(plugin.mirrorPath(skill))
			if canonical != nil && flat != nil && !bytes.Equal(mirror(canonical, skill), flat) {
				c.report(plugin.mirrorPath(skill), regenerate, "is no longer a mirror of %s", plugin.skillPath(skill))
			}
		}
	}
}

// parse reads a JSON file. A missing one gives no value, and has been reported as missing.
func (c *checker) parse(name string) gjson.Result {
	content := c.read(name)
	if content != nil && !gjson.ValidBytes(content) {
		c.report(name, regenerate, "is not valid JSON")
		return gjson.Result{}
	}
	return gjson.ParseBytes(content)
}
