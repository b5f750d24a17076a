// Package session keeps a conversation: in memory as the model is to see it, and on disk whole, one record a line.
package session

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"prism/internal/assistant/provider"
	"prism/internal/fault"
)

const (
	format    = 1
	extension = ".jsonl"
)

// record is one line of a session's file. The first has the format and the folder.
type record struct {
	Format     int               `json:"format,omitempty"`
	Dir        string            `json:"dir,omitempty"`
	Model      string            `json:"model,omitempty"`
	Story      string            `json:"story,omitempty"`
	Message    *provider.Message `json:"message,omitempty"`
	Compaction *Compaction       `json:"compaction,omitempty"`
}

// Compaction replaces the context before a position by a summary. The file keeps every message.
type Compaction struct {
	Before  int    `json:"before"`
	Summary string `json:"summary"`
}

// Session is one conversation. The zero value is one that is never saved.
type Session struct {
	ID, Dir, Model string
	// Story is the ID of the lifecycle's item that was last worked on here.
	Story string
	// History is everything that was said, and Context what the model still sees of it.
	History, Context []provider.Message

	store Store
	file  *os.File
	lock  *flock.Flock
}

// Store is the folder of sessions.
type Store struct {
	Folder string
	// Scrub, if set, takes the secrets out of a text before it is stored.
	Scrub func(string) string
}

// New starts a session. Its file appears with its first message.
func (s Store) New(dir, model string) *Session {
	now := time.Now().UTC()
	random := make([]byte, 3)
	_, _ = rand.Read(random) // it never fails
	return &Session{
		ID:  fmt.Sprintf("%s-%03d-%x", now.Format("2006-01-02T15-04-05"), now.Nanosecond()/1e6, random),
		Dir: dir, Model: model, store: s,
	}
}

func (s Store) path(id string) string { return filepath.Join(s.Folder, id+extension) }

func (s Store) read(id string) (*Session, error) {
	data, err := os.ReadFile(s.path(id))
	if err != nil {
		return nil, err
	}
	session := &Session{ID: id, store: s}
	for line := range bytes.Lines(data) {
		var entry record
		if json.Unmarshal(line, &entry) != nil {
			continue // torn by a crash
		}
		if entry.Format > format {
			return nil, &fault.Failure{Err: fmt.Errorf("a newer Prism wrote session %s", id), Remedy: "upgrade Prism"}
		}
		session.apply(entry)
	}
	return session, nil
}

func (s *Session) apply(entry record) {
	if entry.Model != "" {
		for i, message := range s.Context {
			s.Context[i] = message.Portable()
		}
	}
	s.Dir, s.Model, s.Story = cmp.Or(entry.Dir, s.Dir), cmp.Or(entry.Model, s.Model), cmp.Or(entry.Story, s.Story)
	if entry.Message != nil {
		s.History, s.Context = append(s.History, *entry.Message), append(s.Context, *entry.Message)
	}
	if entry.Compaction != nil {
		s.Context = compacted(s.Context, *entry.Compaction)
	}
}

// IsRequest tells what the user typed from what Prism added.
func IsRequest(message provider.Message) bool {
	return message.Role == provider.User && !message.Hidden
}

// compacted keeps, word for word, the first request and the one being worked on.
func compacted(context []provider.Message, compaction Compaction) (kept []provider.Message) {
	before := min(max(compaction.Before, 0), len(context))
	var requests []int
	for i, message := range context {
		if IsRequest(message) {
			requests = append(requests, i)
		}
	}
	for n, i := range requests {
		if i < before && (n == 0 || n == len(requests)-1) {
			kept = append(kept, context[i])
		}
	}
	summary := provider.Message{
		Role: provider.User, Hidden: true, Text: "[Summary of the conversation so far]\n" + compaction.Summary,
	}
	return slices.Concat(kept, []provider.Message{summary}, context[before:])
}

// Turns counts the user's messages.
func (s *Session) Turns() (turns int) {
	for _, message := range s.History {
		if IsRequest(message) {
			turns++
		}
	}
	return turns
}

// Append adds a message, and saves it.
func (s *Session) Append(message provider.Message) error { return s.add(record{Message: &message}) }

// Compact shortens the context.
func (s *Session) Compact(compaction Compaction) error { return s.add(record{Compaction: &compaction}) }

// SetModel records a change of model.
func (s *Session) SetModel(model string) error {
	if s.file == nil || s.Model == model {
		s.Model = model
		return nil
	}
	return s.add(record{Model: model})
}

// SetStory records the item that the conversation works on.
func (s *Session) SetStory(id string) error { return s.add(record{Story: id}) }

func (s *Session) add(entry record) error {
	s.apply(entry)
	if s.store.Folder == "" {
		return nil
	}
	var err error
	if s.file == nil {
		if err = s.open(); err == nil {
			err = s.write(record{Format: format, Dir: s.Dir, Model: s.Model})
		}
	}
	if err == nil {
		err = s.write(s.store.scrubbed(entry))
	}
	if err != nil {
		return fmt.Errorf("save the session: %w", err)
	}
	return nil
}

func (s Store) scrubbed(entry record) record {
	if s.Scrub == nil {
		return entry
	}
	if entry.Compaction != nil {
		entry.Compaction = &Compaction{entry.Compaction.Before, s.Scrub(entry.Compaction.Summary)}
	}
	if entry.Message != nil {
		message := *entry.Message
		message.Text, message.Thinking = s.Scrub(message.Text), s.Scrub(message.Thinking)
		message.Calls = slices.Clone(message.Calls)
		for i, call := range message.Calls {
			message.Calls[i].Arguments = s.Scrub(call.Arguments)
		}
		if message.Thinking != entry.Message.Thinking {
			message.Reasoning = nil // it holds the same words, and its signature would not hold for others
		}
		entry.Message = &message
	}
	return entry
}

func (s *Session) write(entry record) error { return json.NewEncoder(s.file).Encode(entry) }

// open takes the file for this process alone: two chats would interleave their messages.
func (s *Session) open() error {
	if err := os.MkdirAll(s.store.Folder, 0o700); err != nil {
		return err
	}
	s.lock = flock.New(s.lockPath())
	locked, err := s.lock.TryLock()
	if err == nil && !locked {
		return &fault.Failure{
			Err:    fmt.Errorf("session %s is open in another chat", s.ID),
			Remedy: "close that one, or start a new session: prism chat",
		}
	} else if err != nil {
		return err
	}
	s.file, err = os.OpenFile(s.store.path(s.ID), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	return err
}

func (s *Session) lockPath() string {
	return strings.TrimSuffix(s.store.path(s.ID), extension) + ".lock"
}

// Close lets go of the file.
func (s *Session) Close() error {
	if s.file == nil {
		return nil
	}
	return errors.Join(s.file.Close(), os.Remove(s.lockPath()), s.lock.Close())
}

// Clear forgets the conversation, on disk too.
func (s *Session) Clear() error {
	var err error
	if s.file != nil {
		err = errors.Join(s.Close(), os.Remove(s.store.path(s.ID)))
	}
	*s = *s.store.New(s.Dir, s.Model)
	return err
}

// answerOpenCalls gives a result to each call that a crash left without one, since servers refuse such a history.
func (s *Session) answerOpenCalls() error {
	var open []provider.Call
	for _, message := range s.Context {
		open = slices.DeleteFunc(append(open, message.Calls...), func(call provider.Call) bool {
			return call.ID == message.CallID
		})
	}
	var err error
	for _, call := range open {
		err = errors.Join(err, s.Append(provider.Message{
			Role: provider.Result, CallID: call.ID, Tool: call.Name,
			Text: "Error: the chat ended during this call. It may or may not have taken effect: check before repeating it.",
		}))
	}
	return err
}
