package dashboard

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"prism/internal/engine"
	"prism/internal/memory"
)

// changes is a stream of events that name what the page must read again: "work" or "memory".
// It looks at a few files, and starts no process.
func (s *Server) changes(w http.ResponseWriter, r *http.Request) {
	const interval = 100 * time.Millisecond
	stamps := map[string]func() string{"work": func() string { return s.workStamp(r.Context()) }}
	if m, err := memory.Open(s.dir); err == nil { // the memory's page reports the error
		stamps["memory"] = m.Stamp
	}
	w.Header().Set("Content-Type", "text/event-stream")
	told, ticks := map[string]string{}, time.Tick(interval)
	for {
		for topic, stamp := range stamps {
			now := stamp()
			if before, known := told[topic]; !known || now != before {
				told[topic] = now
				fmt.Fprintf(w, "data: %s\n\n", topic)
			}
		}
		_ = http.NewResponseController(w).Flush() // a closed connection ends the context
		select {
		case <-ticks:
		case <-r.Context().Done():
			return
		}
	}
}

func (s *Server) workStamp(ctx context.Context) string {
	const blindInterval = 5 * time.Second
	e, err := engine.Open(s.dir)
	if err != nil {
		return err.Error()
	}
	if stamp := e.Stamp(ctx); stamp != "" {
		return stamp
	}
	return time.Now().Truncate(blindInterval).String()
}
