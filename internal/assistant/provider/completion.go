package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tmaxmax/go-sse"

	"prism/internal/worker"
)

type completionDelta struct {
	Content, Reasoning string
	ReasoningContent   string           `json:"reasoning_content"`
	ReasoningDetails   []ReasoningBlock `json:"reasoning_details"`
	Calls              []compatibleCall `json:"tool_calls"`
}

type completionChunk struct {
	Error   *failure
	Choices []struct {
		// Message stands in for Delta in an answer that is not streamed.
		Delta, Message *completionDelta
		Finish         string `json:"finish_reason"`
	}
	Usage *struct {
		Input  int `json:"prompt_tokens"`
		Output int `json:"completion_tokens"`
		Cost   float64
	}
}

// completion puts a reply together from its chunks.
type completion struct {
	Reply
	request  Request
	finished bool
	// callAt maps a fragment's index to its call.
	callAt map[int]int
}

func readCompletion(ctx context.Context, response *http.Response, request Request) (Reply, error) {
	c := completion{Reply: Reply{Message: Message{Role: Assistant}}, request: request, callAt: map[int]int{}}
	events := sse.Read(response.Body, &sse.ReadConfig{MaxEventSize: largestEvent})
	if strings.HasPrefix(response.Header.Get("Content-Type"), "application/json") {
		events = func(yield func(sse.Event, error) bool) {
			whole, err := io.ReadAll(io.LimitReader(response.Body, largestEvent))
			yield(sse.Event{Data: string(whole)}, err)
		}
	}
	cause := io.EOF
	for event, err := range events {
		if event.Data == "[DONE]" {
			break
		}
		var chunk completionChunk
		if err == nil && event.Data != "" {
			err = json.Unmarshal([]byte(event.Data), &chunk)
		}
		if err != nil {
			cause = err
			break
		}
		if err := c.take(chunk); err != nil {
			return c.Reply, err
		}
	}
	if !c.finished {
		return c.Reply, cutStreamError(ctx, cause)
	}
	return c.Reply, nil
}

func (c *completion) take(chunk completionChunk) error {
	if chunk.Usage != nil {
		c.Cost = worker.Cost{InputTokens: chunk.Usage.Input, OutputTokens: chunk.Usage.Output, USD: chunk.Usage.Cost}
	}
	if chunk.Error != nil {
		return chunk.Error
	}
	for _, choice := range chunk.Choices {
		delta := cmp.Or(choice.Delta, choice.Message, &completionDelta{})
		c.add(c.request, delta.Content, cmp.Or(delta.Reasoning, delta.ReasoningContent))
		c.Message.Echo = c.Message.Echo || delta.ReasoningContent != ""
		for _, piece := range delta.ReasoningDetails {
			c.joinReasoning(piece)
		}
		for _, fragment := range delta.Calls {
			c.joinCall(fragment)
		}
		if choice.Finish == "error" || choice.Finish == "content_filter" {
			return &failure{message: "it stopped with the reason " + choice.Finish}
		}
		if choice.Finish != "" {
			c.finished, c.Cut = true, choice.Finish == "length"
		}
	}
	return nil
}

// joinCall adds a fragment to its call. Some servers omit the index or always send 0, so an ID counts for more.
func (c *completion) joinCall(fragment compatibleCall) {
	calls := &c.Message.Calls
	at := len(*calls) - 1
	if fragment.ID != "" {
		at = slices.IndexFunc(*calls, func(call Call) bool { return call.ID == fragment.ID })
	} else if fragment.Index != nil {
		var known bool
		if at, known = c.callAt[*fragment.Index]; !known {
			at = -1
		}
	}
	if at < 0 {
		at, *calls = len(*calls), append(*calls, Call{ID: cmp.Or(fragment.ID, newCallID())})
	}
	if fragment.Index != nil {
		c.callAt[*fragment.Index] = at
	}
	call := &(*calls)[at]
	call.Name, call.Arguments = cmp.Or(call.Name, fragment.Function.Name), call.Arguments+fragment.Function.Arguments
	if fragment.Extra != nil {
		call.Extra = fragment.Extra
	}
}

// joinReasoning adds a piece to its block.
// A block's text comes in pieces, and then a signature that holds only for the whole.
func (c *completion) joinReasoning(piece ReasoningBlock) {
	blocks := c.Message.Reasoning
	if len(blocks) == 0 || !blocks[len(blocks)-1].isContinuedBy(piece) {
		c.Message.Reasoning = append(c.Message.Reasoning, piece)
		return
	}
	block := blocks[len(blocks)-1]
	for field, value := range piece {
		switch earlier := block[field]; {
		case !isText(earlier):
			block[field] = value
		case isText(value) && (field == "text" || field == "summary"):
			block[field] = append(earlier[:len(earlier)-1], value[1:]...) // without the two quotes between them
		}
	}
}

func (b ReasoningBlock) isContinuedBy(piece ReasoningBlock) bool {
	same := func(field string) bool { return bytes.Equal(b[field], piece[field]) }
	return same("type") && same("index") && !isText(b["signature"]) && !isText(b["data"])
}

// isText reports a JSON string that is not empty.
func isText(value json.RawMessage) bool { return len(value) > len(`""`) && value[0] == '"' }
