package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	longestLine = sdk.DefaultMaxLineLength
	// lastAnswers is how long the answers that are due may take once the client has closed its end.
	lastAnswers = 5 * time.Second
)

// connection is MCP's stdio transport, one message to a line. The SDK's own ends at the first line that it cannot use.
type connection struct {
	in       *bufio.Reader
	incoming chan jsonrpc.Message
	closed   chan struct{}
	closing  sync.Once

	writing sync.Mutex
	out     io.Writer
	// due holds the reply that each unanswered request is part of.
	due map[jsonrpc.ID]*reply
}

// reply gathers the answers to one line. It is sent when none is missing.
type reply struct {
	isBatch bool
	answers []json.RawMessage
	missing int
}

func newConnection(in io.Reader, out io.Writer) *connection {
	return &connection{
		in: bufio.NewReader(in), out: out, due: map[jsonrpc.ID]*reply{},
		incoming: make(chan jsonrpc.Message), closed: make(chan struct{}),
	}
}

func (c *connection) Connect(context.Context) (sdk.Connection, error) {
	go c.listen()
	return c, nil
}

func (c *connection) SessionID() string { return "" }

func (c *connection) Close() error {
	c.closing.Do(func() { close(c.closed) })
	return nil
}

func (c *connection) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-c.incoming:
		return message, nil
	case <-c.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	encoded, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	r := &reply{}
	if response, is := message.(*jsonrpc.Response); is && c.due[response.ID] != nil {
		r = c.due[response.ID]
		r.missing--
		delete(c.due, response.ID)
	}
	r.answers = append(r.answers, encoded)
	return c.sendIfWhole(r)
}

func (c *connection) sendIfWhole(r *reply) (err error) {
	if r.missing > 0 || len(r.answers) == 0 {
		return nil
	}
	line := r.answers[0]
	if r.isBatch {
		if line, err = json.Marshal(r.answers); err != nil {
			return err
		}
	}
	_, err = c.out.Write(append(line, '\n'))
	return err
}

func (c *connection) listen() {
	defer c.Close()
	for more := true; more; {
		var line []byte
		line, more = c.readLine()
		for _, message := range c.admit(line) {
			select {
			case c.incoming <- message:
			case <-c.closed:
				return
			}
		}
	}
	for began := time.Now(); c.owesAnswers() && time.Since(began) < lastAnswers; {
		time.Sleep(5 * time.Millisecond)
	}
}

func (c *connection) owesAnswers() bool {
	c.writing.Lock()
	defer c.writing.Unlock()
	return len(c.due) > 0
}

// readLine keeps only enough of an overlong line to tell that it is one.
func (c *connection) readLine() (line []byte, more bool) {
	for {
		part, err := c.in.ReadSlice('\n')
		if len(line) <= longestLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err == nil
		}
	}
}

// admit returns the messages of a line that the server can use, and answers the others.
func (c *connection) admit(line []byte) (messages []jsonrpc.Message) {
	parts, isBatch, problem := split(line)
	r := &reply{isBatch: isBatch}
	if problem != nil {
		r.answers = append(r.answers, errorAnswer(nil, problem))
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	for _, part := range parts {
		message, err := decode(part)
		if request, is := message.(*jsonrpc.Request); is && request.IsCall() {
			if c.due[request.ID] != nil { // an answer under that ID would pass for the earlier request's
				r.answers = append(r.answers, errorAnswer(nil, invalid("the id %v is in use", request.ID.Raw())))
				continue
			}
			c.due[request.ID] = r
			r.missing++
		}
		if err != nil {
			r.answers = append(r.answers, errorAnswer(idOf(part), invalid("%v", err)))
		} else {
			messages = append(messages, message)
		}
	}
	_ = c.sendIfWhole(r) // a client that has gone closes the input too
	return messages
}

// split gives the JSON values of a line: none if it is blank, and several if it is a batch.
func split(line []byte) (parts []json.RawMessage, isBatch bool, problem *jsonrpc.Error) {
	if len(line) > longestLine {
		return nil, false, invalid("the line is longer than %d MiB", longestLine>>20)
	}
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	switch {
	case len(line) == 0:
		return nil, false, nil
	case !utf8.Valid(line) || !json.Valid(line):
		return nil, false, &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not one JSON value in UTF-8"}
	case line[0] == '[' && json.Unmarshal(line, &parts) == nil && len(parts) > 0:
		return parts, true, nil
	default:
		return []json.RawMessage{line}, false, nil
	}
}

func decode(part json.RawMessage) (jsonrpc.Message, error) {
	message, err := jsonrpc.DecodeMessage(part)
	if response, is := message.(*jsonrpc.Response); is && response.Result == nil && response.Error == nil {
		return nil, errors.New("the request has no method")
	}
	return message, err
}

// idOf is the ID of a message that cannot be used, if it has a string or a number for one.
func idOf(part json.RawMessage) json.RawMessage {
	var message struct{ ID json.RawMessage }
	if json.Unmarshal(part, &message) != nil || bytes.IndexAny(message.ID, `"-0123456789`) != 0 {
		return nil
	}
	return message.ID
}

func invalid(format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf(format, args...)}
}

// errorAnswer gives an unknown ID as null, as JSON-RPC demands. The SDK would leave it out.
func errorAnswer(id json.RawMessage, problem *jsonrpc.Error) json.RawMessage {
	answer, _ := json.Marshal(struct { // these types always encode
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   *jsonrpc.Error  `json:"error"`
	}{"2.0", id, problem})
	return answer
}
