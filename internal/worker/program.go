package worker

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"slices"
	"strings"

	"prism/internal/config"
	"prism/internal/host"
	"prism/internal/local"
	"prism/internal/process"
)

// program is one run of a worker's executable.
type program struct {
	args, env []string
	stdin     string
	// terminal replaces stdin with a terminal.
	terminal bool
	// files lie in the project's local folder while it runs, since a worker may be allowed to read nothing else.
	files map[string]string
	// usesKeys leaves it the keys of Prism's own providers, which it may call too.
	usesKeys bool
}

// asArgument returns a text that fits on a command line: the text itself, or the place of a file that holds it.
func (p *program) asArgument(text string) string {
	const longest = 100 << 10 // Linux allows 128 KiB
	if len(text) <= longest {
		return text
	}
	file := p.addFile("briefs/"+local.Key(text)+".md", text)
	return "Your brief is in the file " + file + " and is long. Read all of it, and do as it says."
}

// addFile returns the file's path from the program's folder.
func (p *program) addFile(name, content string) string {
	if p.files == nil {
		p.files = map[string]string{}
	}
	p.files[name] = content
	return path.Join(local.Name, name)
}

func (p program) writeFiles(dir local.Dir) error {
	for name, content := range p.files {
		file, err := dir.Create(name)
		if err != nil {
			return err
		}
		_, err = file.WriteString(content)
		if err := errors.Join(err, file.Chmod(0o700), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// withholds reports a secret of Prism's that the program has no use for.
func (p program) withholds(entry string) bool {
	return config.IsModelKey(entry) && !p.usesKeys || config.IsRegistryToken(entry)
}

// run returns what the program printed, even if it failed. Nothing of its process group outlives it.
func (p program) run(ctx context.Context, request Request) ([]byte, error) {
	dir := local.Dir(cmp.Or(request.Dir, "."))
	for name := range p.files {
		defer dir.Remove(name) //nolint:errcheck // the next run writes over one that is left
	}
	if err := p.writeFiles(dir); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stdout, stderr := &cappedOutput{stop: stop}, &tail{}
	cmd := exec.CommandContext(ctx, p.args[0], p.args[1:]...)
	cmd.Dir = request.Dir
	inherited := slices.DeleteFunc(cmd.Environ(), p.withholds)
	cmd.Env = slices.Concat(inherited, request.Env, p.env, []string{host.WorkerVariable + "=1"})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(p.stdin), stdout, stderr
	run := process.RunGroup
	if p.terminal {
		run = process.RunGroupWithTerminal
	}
	err := run(cmd)
	secrets := config.Secrets()
	if request.Log != nil {
		fmt.Fprint(request.Log, secrets.Hide(fmt.Sprintf("%s\n%s", stdout.data, stderr.data)))
	}
	if err != nil && len(bytes.TrimSpace(stderr.data)) > 0 {
		err = fmt.Errorf("%w: %s", err, lastLines(secrets.MaskOutput(string(stderr.data))))
	}
	return stdout.data, cmp.Or(context.Cause(ctx), err)
}
