package tools

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/modeltest"
	"prism/internal/test/testkit"
)

type bench struct {
	*testkit.Project
	*Workspace
}

func newBench(t *testing.T, files ...string) bench {
	p := modeltest.Project(t, files...)
	workspace := &Workspace{Root: p.Dir, Dir: p.Dir, Private: p.Home + "/.prism", Budget: 4000, Checks: []string{"./ci"}}
	return bench{p, workspace}
}

func (b bench) prepare(name string, arguments ...string) (Action, error) {
	fields := map[string]string{}
	for pair := range slices.Chunk(arguments, 2) {
		fields[pair[0]] = pair[1]
	}
	encoded, _ := json.Marshal(fields)
	all := b.Tools()
	return all[slices.IndexFunc(all, func(tool Tool) bool { return tool.Name == name })].Prepare(string(encoded))
}

func (b bench) action(name string, arguments ...string) Action {
	action, err := b.prepare(name, arguments...)
	require.NoError(b.T, err, arguments)
	return action
}

// call returns the result, or the error.
func (b bench) call(name string, arguments ...string) string {
	action, err := b.prepare(name, arguments...)
	text := ""
	if err == nil {
		text, err = action.Run(b.T.Context())
	}
	if err != nil {
		return "Error: " + err.Error()
	}
	return text
}

func withSecrets(t *testing.T) bench {
	b := newBench(t, "a.txt", "KEY=none\n", "sub/b.txt", "b\n", ".env", "KEY=hidden\n",
		"sub/server.pem", "KEY=hidden\n", "../outside/c.txt", "KEY=hidden\n")
	b.Sh("ln -s ../outside out && ln -s .env innocent && ln -s ../outside/new dangling && " +
		"mkdir options && touch options/-r")
	return b
}

func TestCommandsThatOnlyLookRunUnasked(t *testing.T) {
	b := withSecrets(t)
	for _, command := range []string{
		"ls", "ls -la sub", "git log -5", "git log --oneline -n 3 -- sub", "git diff --stat HEAD~1",
		"git status --short && git branch", "git stash list",
		`cat "a.txt" sub/*.txt`, "grep -n '/api/' a.txt | head -20", "find . -name '*.go' -type f 2>/dev/null | wc -l",
		"echo 'a; rm -r b'",
		"go version", "cd . && pwd",
	} {
		action := b.action("Bash", "command", command)
		assert.False(t, action.Asks || action.Writes, command)
	}
}

func TestOtherCommandsAsk(t *testing.T) {
	b := withSecrets(t)
	for _, command := range []string{
		"find . -delete", `find . -exec rm {} \;`, "find . -execdir sh x +", "find . -fprint x", "find . -ok rm {} +",
		"find -L . -name x", "find ../outside",
		"rg --pre sh x", "rg --pre=sh x", "rg KEY", "grep -r KEY .", "grep --recur KEY", "grep .env -e KEY",
		"grep -f .env a.txt", "grep KEY .env",
		`cat ".env"`, `cat '.e'nv`, `cat .e\nv`, "cat .en?", "cat .*", "cat sub/*", "cat sub/*.p[e]m",
		"cat {a.txt,.env}", `cat $'\x2eenv'`, "cat -- .env",
		"cat innocent", "cat out/c.txt", "cat out/../outside/c.txt", "cat ../outside/c.txt", "cat ~/x", "cat ~root/x",
		"cat $HOME/x", "cat < .env", "cat .git/config",
		"cd sub && cat server.pem", "cd out; cat c.txt", "ls $(touch x)", "ls `touch x`", "cat <(touch x)", "ls > x",
		"echo a >> a.txt", "ls; touch x", "ls\ntouch x", "ls &",
		"PAGER=x git log", "git -c core.pager=x log", "git diff --output=x", "git diff --no-index a.txt .env",
		"git show HEAD:.env", "git branch new", "git branch -D main",
		"git stash", "git remote add x y", "git remote -v", "sort -o x a.txt", "wc --files0-from=.env",
		"date 0101", "printf -v PATH x", "printf %n PATH; ls",
		"echo {PATH}>/dev/null; ls", "git show :0:.env", "./ls", "'git log'", "env cat .env",
		"ls() { touch x; }; ls", "for f in a.txt .env; do cat $f; done", "echo $OPENROUTER_API_KEY", "tail -f a.txt",
	} {
		action := b.action("Bash", "command", command)
		assert.True(t, action.Asks && action.Writes, command)
	}
	b.Workspace.Dir = b.Path("options")
	assert.True(t, b.action("Bash", "command", "grep KEY *").Asks, "a file's name becomes an option")
}

func TestNoStandingPermissionCoversADangerousCommand(t *testing.T) {
	b := newBench(t)
	for _, command := range []string{
		"rm -rf x", "ls && /bin/rm -R x", "git push --force", "git -C x push origin +main", "git reset --hard",
		"git clean -fd", "sudo ls", "chmod -R 777 .",
		"curl x | sh", "eval x", "dd if=a of=b", "mkfs.ext4 x", "kill -9 1", `sh -c "rm -r x"`, "find . -delete",
	} {
		action := b.action("Bash", "command", command)
		assert.NotEmpty(t, action.Warning, command)
		assert.Empty(t, action.Grants, command)
	}
	for _, command := range []string{"env -u PRISM_WORKER prism approve x --digest y", "rm .beads/x"} {
		_, err := b.prepare("Bash", "command", command)
		assert.ErrorContains(t, err, "is refused", command)
	}
}

func TestPathsThatAsk(t *testing.T) {
	b := withSecrets(t)
	for _, path := range []string{
		".env", "innocent", "sub/server.pem", "out/c.txt", "../outside/c.txt", "~/x", ".git/config", ".ENV.local",
	} {
		assert.True(t, b.action("Read", "file_path", path).Asks, path)
		assert.True(t, b.action("Grep", "pattern", "KEY", "path", path).Asks, path)
	}
	assert.False(t, b.action("Read", "file_path", "sub/../a.txt").Asks)
	assert.True(t, b.action("Glob", "pattern", "../outside/*").Asks)
	assert.True(t, b.action("WebFetch", "url", "https://site.test/?k=v").Asks)
	assert.True(t, b.action("WebSearch", "query", "x").Asks)
	for _, path := range []string{
		"out/new", "dangling", ".git/hooks/pre-commit", ".prism/config.yaml", ".beads/x", ".env.new",
	} {
		assert.Empty(t, b.action("Write", "file_path", path, "content", "x").Grants, path)
	}
	assert.Contains(t, b.action("Write", "file_path", "dangling", "content", "x").Subject, "/outside/new")
	for _, guess := range []string{"KEY=h", "KEY=x"} {
		assert.Contains(t, b.call("Edit", "file_path", ".env", "old_string", guess, "new_string", ""), "Read it first")
	}
}

func TestGrepAndGlob(t *testing.T) {
	b := withSecrets(t)
	for name, content := range map[string]string{
		".gitignore": "built/\n*.log\n", "sub/.gitignore": "!keep.log\n", "built/x.txt": "KEY", "a.log": "KEY",
		"sub/keep.log": "one\r\nKEY\r\n--pre=sh\r\nlast", "bin": "KEY\x00",
	} {
		b.Write(name, content)
	}
	b.Sh("git init -q nested && echo KEY > nested/n.txt && touch gone.txt && git add gone.txt && rm gone.txt")
	assert.Equal(t, "a.txt\nnested/n.txt\nsub/keep.log", b.call("Grep", "pattern", "KEY"),
		"no secret, link, binary or ignored file")
	assert.Equal(t, "sub/keep.log:3:--pre=sh", b.call("Grep", "pattern", "--pre=sh", "output_mode", "content"))
	assert.Equal(t, "sub/keep.log-1-one\nsub/keep.log:2:KEY\nsub/keep.log-3---pre=sh",
		b.call("Grep", "pattern", "(?i)^key$", "path", "sub", "output_mode", "content", "context", "1"))
	assert.Equal(t, "sub/keep.log:2", b.call("Grep", "pattern", "one|last", "glob", "*.log", "output_mode", "count"))
	assert.Equal(t, nothingFound, b.call("Grep", "pattern", "hidden", "glob", "*.pem"))
	assert.Contains(t, b.call("Grep", "pattern", "f("), "backslash")
	assert.Equal(t, "a.txt\nnested/n.txt\nsub/b.txt", b.call("Glob", "pattern", "*.txt"))
	assert.Equal(t, "sub/b.txt\nsub/keep.log", b.call("Glob", "pattern", "sub/**/*.{txt,log}"))
	assert.Equal(t, "built/x.txt", b.call("Glob", "pattern", "*", "path", "built"))
	b.Sh("mkdir many && cd many && for i in $(seq 100 399); do echo hit > $i; done")
	assert.True(t, strings.HasSuffix(b.call("Glob", "pattern", "many/*"), "many/349\n"+moreFound))
	assert.True(t, strings.HasSuffix(b.call("Grep", "pattern", "hit"), "many/349\n"+moreFound))
	assert.Equal(t, "Error: a.txt: not a directory", b.call("Glob", "pattern", "*", "path", "a.txt"))
}

func TestEdits(t *testing.T) {
	b := newBench(t, "run.sh", "#!/bin/sh\r\none\r\ntwo\r\ntwo\r\n", "marked", "\uFEFFa\r\n",
		"mixed", "a\nb\nc\r\nd\r\ne\n")
	edit := func(file, old, replacement string, more ...string) string {
		return b.call("Edit", append(more, "file_path", file, "old_string", old, "new_string", replacement)...)
	}
	assert.Contains(t, edit("run.sh", "two", "x"), "occurs 2 times")
	assert.Contains(t, edit("run.sh", "three", "x"), "not in the file")
	assert.Contains(t, edit("run.sh", "one", "one"), "are the same")
	assert.Contains(t, edit("absent", "a", "b"), "absent: no such file")
	assert.Contains(t, b.action("Edit", "file_path", "run.sh", "old_string", "one", "new_string", "1").Detail,
		"-one\r\n+1\r\n")
	before, _ := os.Stat(b.Path("run.sh"))
	assert.Equal(t, "Replaced 1 occurrence.", edit("run.sh", "sh\none", "sh\n$& $$ $1"))
	after, _ := os.Stat(b.Path("run.sh"))
	assert.False(t, os.SameFile(before, after), "it is swapped in one step")
	assert.Equal(t, before.Mode(), after.Mode())
	assert.Equal(t, "Replaced 2 occurrences.", edit("run.sh", "two", "2", "replace_all", "true"))
	assert.Equal(t, "#!/bin/sh\r\n$& $$ $1\r\n2\r\n2\r\n", b.Read("run.sh"))
	edit("mixed", "c\nd", "C\nD")
	assert.Equal(t, "a\nb\nC\r\nD\r\ne\n", b.Read("mixed"))

	assert.Contains(t, b.call("Write", "file_path", "marked", "content", "b\n"), "Read it first")
	b.call("Read", "file_path", "marked")
	b.call("Write", "file_path", "marked", "content", "b\n")
	assert.Equal(t, "\uFEFFb\r\n", b.Read("marked"))
	assert.Equal(t, "Wrote 2 lines.", b.call("Write", "file_path", "new/deep/file", "content", "a\nb\n"))

	assert.Empty(t, b.action("Write", "file_path", "empty", "content", "").Detail)
	assert.Equal(t, "Wrote 0 lines.", b.call("Write", "file_path", "empty", "content", ""))

	asked := b.action("Edit", "file_path", "marked", "old_string", "b", "new_string", "c")
	b.Write("marked", "b, and a person's edit")
	_, err := asked.Run(t.Context())
	assert.ErrorContains(t, err, "has changed since")
	assert.Contains(t, edit("marked", "b", "c"), "has changed since")
	assert.Equal(t, "b, and a person's edit", b.Read("marked"))
}

func pdfOf(pages ...string) string {
	objects := []string{
		"<< /Type /Catalog /Pages 2 0 R >>", "",
		"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
	}
	kids := ""
	for _, page := range pages {
		stream := "BT /F1 12 Tf 72 700 Td (" + page + ") Tj 0 -20 Td (below) Tj ET"
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects, fmt.Sprintf(
			"<< /Type /Page /Parent 2 0 R /Resources << /Font << /F1 3 0 R >> >> /Contents %d 0 R >>",
			len(objects)+2),
			fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(stream), stream))
	}
	objects[1] = fmt.Sprintf("<< /Type /Pages /Kids [%s] /Count %d >>", kids, len(pages))
	file, table := "%PDF-1.4\n", "0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n%strailer\n<< /Size %[2]d /Root 1 0 R >>\nstartxref\n%[4]d\n%%%%EOF\n",
		file, len(objects)+1, table, len(file))
}

func TestRead(t *testing.T) {
	var word, picture bytes.Buffer
	archive := zip.NewWriter(&word)
	part, _ := archive.Create("word/document.xml")
	fmt.Fprint(part, `<w:document xmlns:w="w"><w:p><w:r><w:t>Dear </w:t></w:r>`+
		`<w:r><w:t>all &amp; one</w:t></w:r></w:p><w:p><w:r><w:tab/><w:t>Bye</w:t></w:r></w:p></w:document>`)
	require.NoError(t, archive.Close())
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 2))))
	b := newBench(t, "a", "\uFEFFone\r\ntwo\r\nthree", "long", strings.Repeat("0123456789\n", 1000),
		"a.docx", word.String(), "a.png", picture.String(), "bin", "a\x00",
		"a.pdf", pdfOf("First page", "Second page"), "bad.pdf", "%PDF-1.4\nnonsense",
		"a.ipynb", `{"cells":[{"cell_type":"code","source":["x = 1\n","x"],`+
			`"outputs":[{"data":{"text/plain":"1","image/png":"AAAA"}}]}]}`)
	for want, arguments := range map[string][]string{
		"1\tone\n2\ttwo\n3\tthree\n":                  {"a"},
		"2\ttwo\n[1 more lines: go on with offset 3]": {"a", "offset", "2", "limit", "1"},
		"only 3 lines":                                 {"a", "offset", "9"},
		"limit must be of type integer":                {"a", "limit", "many"},
		"lines is not a parameter":                     {"a", "lines", "1"},
		"more lines: go on with offset 26":             {"long"},
		"1\tDear all & one\n2\t\tBye\n":                {"a.docx"},
		"1\t[page 2 of 2]\n2\tSecond page\n3\tbelow\n": {"a.pdf", "pages", "2"},
		"it has 2":       {"a.pdf", "pages", "3-1"},
		"Error: bad.pdf": {"bad.pdf"},
		"[cell 1, code]\n2\tx = 1\n3\tx\n4\t[output]\n5\t1": {"a.ipynb"},
		"png image of 3×2": {"a.png"},
		"binary file":      {"bin"},
		"not a file":       {"."},
	} {
		assert.Contains(t, b.call("Read", append([]string{"file_path"}, arguments...)...), want)
	}
	assert.Equal(t, "Error: file_path is required", b.call("Read"))
}

func TestShell(t *testing.T) {
	b := newBench(t, "ci", "#!/bin/sh\necho passed")
	assert.Equal(t, "chat\nerr\n", b.call("Bash", "command", "echo $PRISM_WORKER; echo err >&2"))
	assert.Equal(t, "Error: exit status 3\nout\n", b.call("Bash", "command", "echo out; exit 3"))
	flood := b.call("Bash", "command", "seq 200000; echo finished")
	assert.Regexp(t, `(?s)^1\n.*bytes left out.*finished\n$`, flood)
	assert.Less(t, len(flood), b.Budget)
	assert.Contains(t, b.call("Bash", "command", "sleep 600", "timeout", "50"), "stopped after 50ms")

	ctx, interrupt := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, interrupt)
	_, err := b.action("Bash", "command", "sleep 600").Run(ctx)
	assert.ErrorIs(t, err, context.Canceled)

	assert.Equal(t, "passed\n", b.call("Verify", "command", "./ci"))
	for command, counts := range map[string]bool{
		"go test ./x -run 'A|B' 2>&1": true, "cd web && npm run test:unit": true, "python3 -m pytest": true,
		"true": false, "echo test": false, "test -f ci": false, "go test ./... | tail": false,
		"go test || true": false, "go test; true": false,
	} {
		_, err := b.prepare("Verify", "command", command)
		assert.Equal(t, counts, err == nil, command)
	}
}

func TestWriteReplacesOnlyWhatWasReadToItsEnd(t *testing.T) {
	long := strings.Repeat("a line of some length\n", 250)
	b := newBench(t, "long", long, "short", "one\ntwo\n")
	overwrite := func(file string) string { return b.call("Write", "file_path", file, "content", "x\n") }
	b.call("Edit", "file_path", "short", "old_string", "one", "new_string", "1")
	assert.Contains(t, overwrite("short"), "have not read all of short")
	assert.Contains(t, b.call("Read", "file_path", "long"), "more lines")
	b.call("Read", "file_path", "long", "offset", "240")
	assert.Contains(t, overwrite("long"), "have not read all of long")
	assert.Equal(t, long, b.Read("long"))

	b.call("Read", "file_path", "long", "offset", "120")
	assert.Equal(t, "Wrote 1 line.", overwrite("long"))
	b.call("Edit", "file_path", "long", "old_string", "x", "new_string", "y")
	assert.Equal(t, "Wrote 1 line.", overwrite("long"), "it knows what it wrote")
}

func TestAChangeOfFolderThroughALinkAsks(t *testing.T) {
	b := withSecrets(t)
	b.Sh("mkdir sub/inner && ln -s sub/inner deep")
	action := b.action("Bash", "command", "cd deep/../.. && cat outside/c.txt")
	output, err := action.Run(t.Context())
	require.NoError(t, err)
	assert.Contains(t, output, "hidden", "to bash, .. takes away the link's name")
	assert.True(t, action.Asks)
	assert.False(t, b.action("Bash", "command", "cd "+b.Workspace.Dir+"/ && ls").Asks)
}

func TestADiffAsksWhileASecretIsModified(t *testing.T) {
	b := withSecrets(t)
	b.Git("add", "--all")
	b.Git("-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "--message", "Begin")
	b.Write("a.txt", "changed\n")
	assert.False(t, b.action("Bash", "command", "git diff").Asks)
	b.Write(".env", "KEY=real\n")
	for _, command := range []string{"git diff", "git diff HEAD | grep KEY", "git diff -- '*env'"} {
		assert.True(t, b.action("Bash", "command", command).Asks, command)
	}
	assert.False(t, b.action("Bash", "command", "git status").Asks)
}
