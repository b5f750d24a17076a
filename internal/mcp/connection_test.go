package mcp_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"prism/internal/mcp"
)

func TestTheServerAnswersABadLineAndGoesOn(t *testing.T) {
	const (
		opening = `{"jsonrpc":"2.0","id":"first","method":"initialize","params":{"protocolVersion":"2025-06-18",` +
			`"capabilities":{},"clientInfo":{"name":"test","version":"1"}}}` + "\n"
		ping   = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
		notice = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	)
	// Each answer is given as its ID and its error's code.
	for _, each := range [][2]string{
		{"", ""},
		{" \r", ""},
		{"\uFEFF" + ping + " \r", "[1]"},
		{"not json", "[null,-32700]"},
		{`{"jsonrpc":"2.0","id":1,`, "[null,-32700]"},
		{ping + ping, "[null,-32700]"},
		{strings.Replace(ping, "ping", "p\xffng", 1), "[null,-32700]"},
		{strings.Repeat(" ", 17<<20) + ping, "[null,-32600]"},
		{"null", "[null,-32600]"},
		{"[]", "[null,-32600]"},
		{`{"id":"a","method":"ping"}`, `["a",-32600]`},
		{`{"jsonrpc":"2.0","id":1}`, "[1,-32600]"},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, "[null,-32600]"},
		{`{"jsonrpc":"2.0","id":1,"method":"nothing"}`, "[1,-32601]"},
		{`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":null}`, "[1,-32600]"},
		{"[" + notice + "]", ""},
		{"[7," + notice + "," + ping + "," + ping + "]", "[[null,-32600],[null,-32600],[1]]"},
	} {
		var out bytes.Buffer
		in := opening + each[0] + "\n" + `{"jsonrpc":"2.0","id":"last","method":"ping"}`
		require.NoError(t, mcp.Serve(t.Context(), "1", strings.NewReader(in), &out))
		answers, wentOn := "", false
		for line := range strings.Lines(out.String()) {
			switch answer := gjson.Parse(line); {
			case answer.IsArray():
				answers += answer.Get("#.[id,error.code]").Raw
			case answer.Get("id").Str == "last":
				wentOn = answer.Get("result").Exists()
			case answer.Get("id").Str != "first":
				answers += answer.Get("[id,error.code]").Raw
			}
		}
		assert.Equal(t, each[1], answers, "%.80q", each[0])
		assert.True(t, wentOn, "%.80q", each[0])
	}
}
