package secret

import (
	"bytes"
	"encoding/base64"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"prism/internal/prose"
)

// Known are the very values of some secrets, which are hidden whatever their form and wherever they stand.
type Known []string

var secretVariable = prose.Pattern(`(?i)(?:token|secret|passw(?:or)?d|passphrase|credentials?|apikey|` +
	`_(?:key|key_base|pass|pwd|pat|auth))$|(?:^|_)(?:token|secret|password|api_key)_`)

// describesSecret is the name of a variable that says where a secret is, or how it is used.
var describesSecret = prose.Pattern(`(?i)_(?:file|path|dir|url|uri|endpoint|name|id|type|header|ttl|limit|backend)$`)

// InEnvironment returns the values of the variables that are named like secrets, and the passwords in addresses.
func InEnvironment(environment []string) (known Known) {
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		if address, err := url.Parse(value); err == nil && address.User != nil {
			password, _ := address.User.Password()
			known = append(known, password)
		}
		if secretVariable().MatchString(name) && !describesSecret().MatchString(name) && !isPath(value) {
			known = append(known, value)
		}
	}
	return known
}

func isPath(value string) bool {
	_, err := os.Stat(value)
	return err == nil && filepath.IsAbs(value)
}

// isStock reports whether a value is too short or too common to hide: local servers take any word for a password.
func isStock(value string) bool {
	const shortest = 6
	return len(value) < shortest || slices.Contains(strings.Fields(
		"password secret postgres example testing changeme default enabled disabled ollama lm-studio not-needed"),
		strings.ToLower(value))
}

// Hide replaces each value, also where it is escaped, encoded, or one of several lines.
func (k Known) Hide(text string) string {
	const shortestLine = 16
	var forms []string
	for _, value := range k {
		if value = strings.TrimSpace(value); isStock(value) {
			continue
		}
		escaped := strconv.Quote(value)
		forms = append(forms, value, escaped[1:len(escaped)-1], url.QueryEscape(value),
			base64.StdEncoding.EncodeToString([]byte(value)), base64.StdEncoding.EncodeToString([]byte(value+"\n")))
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); len(line) >= shortestLine {
				forms = append(forms, line)
			}
		}
	}
	slices.SortFunc(forms, func(a, b string) int { return len(b) - len(a) }) // one may begin another
	for _, form := range forms {
		text = strings.ReplaceAll(text, form, Redacted)
	}
	return text
}

var outputRules = sync.OnceValue(func() []rule { return slices.Concat(passwordRules(), certainRules()) })

// variableName ends the text before the value of an environment variable.
var variableName = prose.Pattern(`(?:^|\W)[A-Z][A-Z\d_]{2,}\s*=["']?$`)

// MaskOutput hides the known values in what a command printed, and what looks like a secret.
// Where a token is only a word, as in "unexpected token: EOF", it stays: someone has to mend that failure.
func (k Known) MaskOutput(output string) string {
	const shortest, longestWord = 6, 15
	return redact(k.Hide(output), outputRules(), func(f finding) bool {
		value := f.value()
		isWord := len(value) < shortest || len(value) <= longestWord && !strings.ContainsAny(value, "0123456789")
		return !isWord || !strings.Contains(lowerASCII(f.before()), "token") || variableName().MatchString(f.before())
	})
}

// Writer masks a command's output on its way to a log, and drops its colours. Close writes what it still holds.
func (k Known) Writer(log io.Writer) io.WriteCloser { return &maskingWriter{known: k, log: log} }

type maskingWriter struct {
	known Known
	log   io.Writer
	held  []byte
}

// Write holds back a line until it is whole, and a paragraph that may yet turn out to have a secret.
func (w *maskingWriter) Write(p []byte) (int, error) {
	const mostHeld = 64 << 10
	w.held = append(w.held, p...)
	if bytes.IndexByte(p, '\n') < 0 {
		return len(p), nil
	}
	whole := w.held[:bytes.LastIndexByte(w.held, '\n')+1]
	if len(whole) < mostHeld && awaitsMore(lowerASCII(string(whole))) {
		return len(p), nil
	}
	return len(p), w.flush(len(whole))
}

// awaitsMore reports whether the next lines may be the rest of a private key, or the value of a name just given.
func awaitsMore(lower string) bool {
	const linesToValue = 4
	last := lower[linesAround(lower, len(lower)-1, linesToValue)[0]:]
	return strings.LastIndex(lower, "-----begin") > strings.LastIndex(lower, "-----end") ||
		strings.Contains(lower, "kind: secret") || mentionsSecret(last)
}

func (w *maskingWriter) flush(length int) error {
	_, err := io.WriteString(w.log, w.known.MaskOutput(ansi.Strip(string(w.held[:length]))))
	w.held = slices.Delete(w.held, 0, length)
	return err
}

func (w *maskingWriter) Close() error { return w.flush(len(w.held)) }
