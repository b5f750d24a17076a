package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"prism/internal/config"
	"prism/internal/fault"
)

// ErrTimeout is the failure of a worker that took longer than the settings allow.
var ErrTimeout = errors.New("no reply in time")

// ErrDenied is the failure of a worker whom the user has not given a permission. Another try would only nag.
var ErrDenied = errors.New("the user has not permitted it")

// Kind is one sort of worker. A spec names it, and may add an argument: NAME or NAME:ARGUMENT.
type Kind struct {
	Name string
	// Program, if set, must be on the PATH.
	Program string
	// Automatic lets it be chosen when no worker is named.
	Automatic bool
	// Priced says that it reports what a request costs.
	Priced bool
	Open   func(argument string) (Worker, error)
}

// Pool opens workers by their specs, under the user's settings.
type Pool struct {
	settings config.Config
	kinds    []Kind
}

// NewPool knows the workers of this package, and more that the caller brings.
func NewPool(settings config.Config, more ...Kind) Pool {
	var kinds []Kind
	for _, h := range hosts {
		kinds = append(kinds, h.kind(settings))
	}
	kinds = append(kinds, calleeKind(settings), Kind{Name: execName, Open: openExec})
	return Pool{settings, append(kinds, more...)}
}

// Names lists the kinds of worker.
func (p Pool) Names() []string {
	names := make([]string, len(p.kinds))
	for i, kind := range p.kinds {
		names[i] = kind.Name
	}
	return names
}

// Open returns the worker of a spec. An empty one means the configured worker, or else the first that is installed.
func (p Pool) Open(spec string) (*Named, error) {
	limit := p.settings.Value(config.WorkerTimeout)
	timeout, err := time.ParseDuration(strings.ToLower(limit))
	if err != nil || timeout <= 0 {
		return nil, unusable("prism config worker_timeout 30m",
			"worker_timeout must be a duration such as 90s or 30m, not %q", limit)
	}
	name, argument, _ := strings.Cut(cmp.Or(strings.TrimSpace(spec), p.settings.Value(config.Worker)), ":")
	name, argument = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(argument)
	kind, err := p.find(name)
	if err != nil {
		return nil, err
	}
	inner, err := kind.Open(argument)
	if err != nil {
		return nil, err
	}
	named := &Named{Name: kind.Name, Kind: kind, inner: inner, timeout: timeout}
	if argument != "" && kind.Name != execName { // a command may hold a secret
		named.Name += ":" + argument
	}
	return named, nil
}

func (p Pool) find(name string) (Kind, error) {
	i := slices.IndexFunc(p.kinds, func(kind Kind) bool {
		return kind.Name == name || name == "" && kind.Automatic && kind.installed()
	})
	switch known := strings.Join(p.Names(), ", "); {
	case i < 0 && name == "":
		return Kind{}, unusable("install one, or name it: prism config worker WORKER",
			"no worker is set, and none was found on the PATH; they are %s", known)
	case i < 0:
		return Kind{}, unusable("name one of them, with --worker or `prism config worker WORKER`",
			"%q is not a worker; they are %s", name, known)
	case !p.kinds[i].installed():
		return Kind{}, &fault.Failure{
			Err:    fmt.Errorf("the worker %s needs the program `%s`, which is not on the PATH", name, p.kinds[i].Program),
			Remedy: "install it, or name another worker with --worker",
		}
	}
	return p.kinds[i], nil
}

func (k Kind) installed() bool {
	_, err := exec.LookPath(k.Program)
	return k.Program == "" || err == nil
}

func unusable(remedy, format string, args ...any) error {
	return fault.Refuse(fault.InvalidConfig, remedy, format, args...)
}

// Named is a worker from a Pool. It keeps to the time limit, and gives the artifact without the prose around it.
type Named struct {
	// Name is fit to show and to store.
	Name string
	Kind Kind

	inner   Worker
	timeout time.Duration
}

// Do does a request.
func (n *Named) Do(ctx context.Context, request Request) (Reply, error) {
	overrun := fmt.Errorf("%w (worker_timeout is %s)", ErrTimeout, n.timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, n.timeout, overrun)
	defer cancel()
	reply, err := n.inner.Do(ctx, request)
	if err != nil {
		return reply, fmt.Errorf("%s failed: %w", n.Name, cmp.Or(context.Cause(ctx), err))
	}
	reply.Artifact = Extract(reply.Artifact, request.Schema)
	return reply, nil
}
