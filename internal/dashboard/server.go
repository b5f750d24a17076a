// Package dashboard serves the page of `prism dashboard`. It decides nothing: each request opens the
// project afresh, so that it obeys the settings of that moment, and asks the engine or the memory.
package dashboard

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"sync/atomic"
	"syscall"
	"time"

	"prism/internal/fault"
)

// DefaultPort is the first of the ports that are tried.
const DefaultPort = 4318

//go:embed page
var files embed.FS

// Server is one run of the dashboard.
type Server struct {
	dir      string
	listener net.Listener
	// token starts the path of everything. A cookie would also reach every other server on this host.
	token string
	// invitation leads to the token, once.
	invitation string
	invited    atomic.Bool
}

// Listen takes a loopback port for the project around a folder: this one, or one of the next few.
func Listen(ctx context.Context, dir string, port int) (*Server, error) {
	const tries, highest = 10, 65535
	last := min(port+tries-1, highest)
	for next := port; ; next++ {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", fmt.Sprint("127.0.0.1:", next))
		if err == nil {
			return &Server{dir: dir, listener: listener, token: rand.Text(), invitation: rand.Text()}, nil
		}
		if next >= last || !errors.Is(err, syscall.EADDRINUSE) {
			return nil, &fault.Failure{
				Err:    fmt.Errorf("no port from %d to %d can be used: %w", port, next, err),
				Remedy: "prism dashboard --port 0",
			}
		}
	}
}

// URL is the page's address, with the token.
func (s *Server) URL() string { return s.address(s.token) }

// OneTimeURL is an address that works once. It is for a browser's command line, which other users can read.
func (s *Server) OneTimeURL() string { return s.address(s.invitation) }

func (s *Server) address(secret string) string {
	return fmt.Sprintf("http://%s/%s/", s.listener.Addr(), secret)
}

// Serve answers requests until the context ends, and then finishes those under way.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler: s.guard(s.routes()), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}

func (s *Server) routes() http.Handler {
	page, _ := fs.Sub(files, "page") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.HandleFunc("GET /api/changes", s.changes)
	mux.Handle("GET /api/board", answer(withEngine(s, board)))
	mux.Handle("GET /api/items/{id}", answer(withEngine(s, itemView)))
	mux.Handle("GET /api/items/{id}/diff", answer(withEngine(s, diff)))
	mux.Handle("POST /api/items/{id}/approve", answerChange(withEngine(s, approve)))
	mux.Handle("POST /api/items/{id}/refine", answerChange(withEngine(s, refine)))
	mux.Handle("GET /api/memory", answer(withMemory(s, listEngrams)))
	mux.Handle("GET /api/memory/{id}/trend", answer(withMemory(s, trend)))
	mux.Handle("POST /api/memory/{id}/{action}", answerChange(withMemory(s, edit)))
	return mux
}
