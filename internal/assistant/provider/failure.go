package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"prism/internal/fault"
)

// ErrOverflow is a prompt that is too long, whether Prism or the server found it so.
var ErrOverflow = errors.New("the conversation does not fit the model's context window")

const tryAgain = "try again; if it keeps failing, use another model"

// failure is an error that a server reported. Its status is 0 in mid-stream.
type failure struct {
	status  int
	message string
}

func (f *failure) Error() string {
	if f.status == 0 {
		return "the server failed while answering: " + f.message
	}
	return fmt.Sprintf("the server answered %d %s: %s", f.status, http.StatusText(f.status), f.message)
}

// Is recognises an overflow by its wording: no two servers share a code for it.
func (f *failure) Is(target error) bool {
	phrases := []string{
		"context length", "context window", "context size", "prompt is too long", "number of tokens allowed",
	}
	return target == ErrOverflow && slices.ContainsFunc(phrases, func(phrase string) bool {
		return strings.Contains(strings.ToLower(f.message), phrase)
	})
}

// UnmarshalJSON reads an `error` field, which is a string or an object.
func (f *failure) UnmarshalJSON(data []byte) error {
	var object struct {
		Message  string
		Metadata struct{ Raw json.RawMessage }
	}
	if json.Unmarshal(data, &f.message) != nil {
		_ = json.Unmarshal(data, &object) // any other shape is quoted whole
		f.message = cmp.Or(strings.TrimSpace(object.Message+" "+string(bytes.Trim(object.Metadata.Raw, `"`))), string(data))
	}
	return nil
}

func readFailure(response *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 16<<10))
	var parsed struct{ Error failure }
	_ = json.Unmarshal(body, &parsed) // a proxy's page is quoted instead
	message := cmp.Or(parsed.Error.message, fmt.Sprintf("%.300s", bytes.TrimSpace(body)))
	if wait := retryAfter(response); wait > 0 {
		message += fmt.Sprintf(" (try again in %s)", wait.Round(time.Second))
	}
	return &failure{response.StatusCode, message}
}

func hasStatus(err error, status int) bool {
	reported, is := errors.AsType[*failure](err)
	return is && reported.status == status
}

// withRemedy gives one to a server's error that has none yet.
func withRemedy(err error, remedy string) error {
	_, reported := errors.AsType[*failure](err)
	if _, explained := errors.AsType[*fault.Failure](err); reported && !explained {
		return &fault.Failure{Err: err, Remedy: remedy}
	}
	return err
}

// cutStreamError explains a stream that ended too soon.
func cutStreamError(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault.Fail(tryAgain, "the server's answer broke off before its end: %w", cause)
}
