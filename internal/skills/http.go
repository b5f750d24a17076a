package skills

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"prism/internal/config"
)

const (
	registryTimeout = 15 * time.Second
	largestAnswer   = 32 << 20
)

// tokenVariable is the variable that overrides this registry's stored token, and no other's.
func (r Registry) tokenVariable() string {
	return config.RegistryTokenPrefix + strings.ToUpper(strings.ReplaceAll(r.Name, "-", "_"))
}

// NewToken makes a token in the form that servers expect.
func NewToken() string {
	var random [32]byte
	_, _ = rand.Read(random[:]) // it never fails
	return "prism_" + hex.EncodeToString(random[:])
}

type answer struct {
	body      []byte
	etag      string
	unchanged bool
}

// call follows no redirect, so a token goes to its own registry and nowhere else.
func (r Registry) call(ctx context.Context, method, path, etag string, body []byte) (answer, error) {
	address, err := url.JoinPath(r.URL, path)
	if err != nil {
		return answer{}, err
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("User-Agent", "Prism/1.0")
	request.Header.Set("Content-Type", "application/json")
	if token := cmp.Or(os.Getenv(r.tokenVariable()), r.token); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	if etag != "" {
		request.Header.Set("If-None-Match", etag)
	}
	client := http.Client{
		Timeout:       registryTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	got := answer{etag: response.Header.Get("ETag"), unchanged: response.StatusCode == http.StatusNotModified}
	got.body, err = io.ReadAll(io.LimitReader(response.Body, largestAnswer))
	if err == nil && response.StatusCode >= 300 && !got.unchanged {
		var failure struct{ Error string }
		_ = json.Unmarshal(got.body, &failure) // the status says enough without it
		err = fmt.Errorf("the server answered %s %.300s", response.Status, failure.Error)
	}
	return got, err
}

func (r Registry) listHTTP(ctx context.Context, cached listing) (found listing, err error) {
	got, err := r.call(ctx, http.MethodGet, "api/skills/registry", cached.ETag, nil)
	if err != nil || got.unchanged {
		return cached, err
	}
	if err := json.Unmarshal(got.body, &found); err != nil {
		return cached, fmt.Errorf("the server's answer is not a list of skills: %w", err)
	}
	found.ETag = got.etag
	return found, nil
}

func (r Registry) fetchHTTP(ctx context.Context, skill Skill) ([]byte, error) {
	if !fs.ValidPath(skill.Path) || !strings.HasPrefix(skill.Path, "skills/") ||
		!isPlainName(strings.ReplaceAll(skill.Path, "/", "")) {
		return nil, fmt.Errorf("it lists %s at %q, which is not under skills/", skill.Name, skill.Path)
	}
	got, err := r.call(ctx, http.MethodGet, "file/"+skill.Path+"/"+contentFile, "", nil)
	return got.body, err
}

// publishHTTP asks the server to open a pull request, and returns its address.
func (r Registry) publishHTTP(ctx context.Context, skills []Skill, description string) (string, error) {
	type sent struct {
		Manifest
		Content string `json:"content"`
	}
	request := struct {
		Skills      []sent `json:"skills"`
		Description string `json:"description"`
	}{Description: description}
	for _, skill := range skills {
		request.Skills = append(request.Skills, sent{skill.Manifest, skill.Content})
	}
	body, _ := json.Marshal(request)
	got, err := r.call(ctx, http.MethodPost, "api/skills/publish", "", body)
	var opened struct {
		URL string `json:"pr_url"`
	}
	if err == nil {
		err = json.Unmarshal(got.body, &opened)
	}
	return opened.URL, err
}
