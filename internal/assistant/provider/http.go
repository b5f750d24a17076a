package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"syscall"
	"time"

	"prism/internal/fault"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	retries     = 4
	longestWait = time.Minute
	// lookupDeadline bounds every call but a chat, which may wait minutes for a model to load.
	lookupDeadline = 20 * time.Second
	largestEvent   = 8 << 20
)

// firstWait is doubled for each retry.
var firstWait = 500 * time.Millisecond

// api is a server's address and key.
type api struct {
	base *url.URL
	key  string
	// unreachable is the remedy for a server that does not answer.
	unreachable string
}

func newAPI(address, key, remedy string) (api, error) {
	base, err := url.Parse(address)
	switch {
	case address == "":
		return api{}, fault.Fail(remedy, "this provider has no address yet")
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return api{}, fault.Fail(remedy, "%q is not an http or https address", address)
	}
	return api{base: base, key: key, unreachable: remedy}, nil
}

// lookup decodes the answer to a GET or, with a body, to a POST.
func lookup[T any](ctx context.Context, a api, path string, body []byte) (value T, err error) {
	ctx, cancel := context.WithTimeout(ctx, lookupDeadline)
	defer cancel()
	response, err := a.send(ctx, path, body, Request{})
	if err != nil {
		return value, err
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&value); err != nil {
		return value, fault.Fail(a.unreachable, "%s does not answer like a model server: %w", a.base.Redacted(), err)
	}
	return value, nil
}

// send returns a response with status 200. Retries end there, so no output is ever shown twice.
func (a api) send(ctx context.Context, path string, body []byte, watched Request) (*http.Response, error) {
	method := http.MethodPost
	if body == nil {
		method = http.MethodGet
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, method, a.base.JoinPath(path).String(), body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if a.key != "" {
		request.Header.Set("Authorization", "Bearer "+a.key)
	}
	client := retryablehttp.Client{
		// A redirect would take the prompt somewhere that the user did not choose.
		HTTPClient: &http.Client{
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		RetryMax:     retries,
		CheckRetry:   worthRetrying,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
		Backoff: func(_, _ time.Duration, attempt int, response *http.Response) time.Duration {
			wait, cause := firstWait<<attempt+rand.N(firstWait), "The connection failed"
			if response != nil {
				wait, cause = cmp.Or(retryAfter(response), wait), "The server answered "+response.Status
			}
			watched.notify(Delta{Retry: fmt.Sprintf("%s; trying again in %s.", cause, wait.Round(100*time.Millisecond))})
			return wait
		},
	}
	response, err := client.Do(request)
	switch {
	case err != nil && errors.Is(ctx.Err(), context.Canceled):
		return nil, ctx.Err()
	case err != nil:
		return nil, fault.Fail(a.unreachable, "cannot reach %s: %w", a.base.Redacted(), cmp.Or(errors.Unwrap(err), err))
	case response.StatusCode != http.StatusOK:
		defer response.Body.Close()
		return nil, readFailure(response)
	}
	return response, nil
}

func retryAfter(response *http.Response) time.Duration {
	header := response.Header.Get("Retry-After")
	if date, err := http.ParseTime(header); err == nil {
		return max(0, time.Until(date))
	}
	wait, _ := time.ParseDuration(header + "s")
	return max(0, wait)
}

func worthRetrying(ctx context.Context, response *http.Response, err error) (bool, error) {
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case err != nil:
		return errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET), nil
	case retryAfter(response) > longestWait:
		return false, nil
	case response.StatusCode == http.StatusPaymentRequired:
		return retryAfter(response) > 0, nil
	}
	return response.StatusCode == http.StatusRequestTimeout || response.StatusCode == http.StatusTooManyRequests ||
		response.StatusCode >= 500, nil
}
