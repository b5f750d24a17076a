//go:build ollama

package assistant

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// tinyTemplate ends a prompt with <|act|> when the model is to call its tool, and otherwise with <|tell|>.
const tinyTemplate = `{{ range .Tools }}{{ . }}{{ end }}{{ $last := "" }}` +
	`{{ range .Messages }}{{ $last = .Role }}{{ .Role }}: {{ .Content }}` +
	`{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}` +
	`{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}</tool_call>{{ end }}
{{ end }}{{ if and .Tools (eq $last "user") }}<|act|>{{ else }}<|tell|>{{ end }}`

// tinyModel is a Llama in a GGUF file whose one layer does nothing, so that each token decides the next.
// It reads note.txt, and then says so. Any other text costs it a token a byte.
func tinyModel() []byte {
	const width, end, firstWord = 32, 2, 3 + 256
	words := []string{
		"<|act|>", `<tool_call>{"name":"Read",`, `"arguments":{"file_path":"note.txt"}}</tool_call>`,
		"<|tell|>", "I▁have", "▁read▁it.",
	}
	next := []int{firstWord + 1, firstWord + 2, end, firstWord + 4, firstWord + 5, end}
	const normal, unknown, control, ofByte = 1, 2, 3, 6
	tokens, kinds := []string{"<unk>", "<s>", "</s>"}, []int32{unknown, control, control}
	for b := range 256 {
		tokens, kinds = append(tokens, fmt.Sprintf("<0x%02X>", b)), append(kinds, ofByte)
	}
	tokens, kinds = append(tokens, words...), append(kinds, control, normal, normal, control, normal, normal)

	embedding, output := make([]float32, len(tokens)*width), make([]float32, len(tokens)*width)
	ones := make([]float32, width)
	for token := range tokens {
		embedding[token*width+max(0, token-firstWord+1)] = 1
	}
	output[end*width] = 20
	for word, token := range next {
		output[token*width+word+1] = 20
	}
	for i := range ones {
		ones[i] = 1
	}

	var header, tensors, data bytes.Buffer
	var put func(to *bytes.Buffer, values ...any)
	put = func(to *bytes.Buffer, values ...any) {
		for _, value := range values {
			if text, isText := value.(string); isText {
				put(to, uint64(len(text)), []byte(text))
			} else {
				_ = binary.Write(to, binary.LittleEndian, value)
			}
		}
	}
	const whole, signed, fraction, text, list = uint32(4), uint32(5), uint32(6), uint32(8), uint32(9)
	count := uint64(len(tokens))
	tokenList := []any{"tokenizer.ggml.tokens", list, text, count}
	for _, token := range tokens {
		tokenList = append(tokenList, token)
	}
	fields := [][]any{
		{"general.architecture", text, "llama"}, {"general.file_type", whole, uint32(0)},
		{"llama.context_length", whole, uint32(8192)}, {"llama.embedding_length", whole, uint32(width)},
		{"llama.block_count", whole, uint32(1)},
		{"llama.feed_forward_length", whole, uint32(width)}, {"llama.attention.head_count", whole, uint32(1)},
		{"llama.attention.head_count_kv", whole, uint32(1)},
		{"llama.attention.layer_norm_rms_epsilon", fraction, float32(1e-5)},
		{"tokenizer.ggml.model", text, "llama"}, tokenList,
		{"tokenizer.ggml.token_type", list, signed, count, kinds},
		{"tokenizer.ggml.scores", list, fraction, count, make([]float32, count)},
	}
	weights := map[string][]float32{
		"token_embd": embedding, "output": output, "output_norm": ones, "blk.0.attn_norm": ones, "blk.0.ffn_norm": ones,
	}
	for _, name := range []string{"attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"} {
		weights["blk.0."+name] = make([]float32, width*width)
	}
	for name, values := range weights {
		shape := []uint64{width, uint64(len(values) / width)}
		if len(values) == width {
			shape = shape[:1]
		}
		put(&tensors, name+".weight", uint32(len(shape)), shape, uint32(0), uint64(data.Len()))
		put(&data, values)
	}
	put(&header, []byte("GGUF"), uint32(3), uint64(len(weights)), uint64(len(fields)))
	for _, field := range fields {
		put(&header, field...)
	}
	put(&header, tensors.Bytes())
	put(&header, make([]byte, -header.Len()&31), data.Bytes())
	return header.Bytes()
}
