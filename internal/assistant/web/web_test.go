package web

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const public = "203.0.113.7" // reserved for documentation, and never dialled

// network is a client whose every connection goes to the test's own server, and a list of where it was asked to go.
func network(t *testing.T, names map[string][]string, handler http.HandlerFunc) (Client, *[]string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	var dialled []string
	return Client{
		Resolve: func(_ context.Context, _, host string) (addresses []netip.Addr, _ error) {
			if literal, err := netip.ParseAddr(host); err == nil {
				return []netip.Addr{literal}, nil
			}
			for _, address := range names[host] {
				addresses = append(addresses, netip.MustParseAddr(address))
			}
			return addresses, nil
		},
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			dialled = append(dialled, address)
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		},
	}, &dialled
}

func fetch(t *testing.T, client Client, address string) (string, error) {
	parsed, err := Parse(address)
	if err != nil {
		return "", err
	}
	return client.Fetch(t.Context(), parsed)
}

func TestPrivateAddressesAreNeverDialled(t *testing.T) {
	for _, private := range strings.Fields(`127.0.0.1 127.9.9.9 10.1.2.3 172.16.0.1 ` +
		`192.168.1.1 169.254.1.1 0.0.0.0 0.1.2.3 100.64.0.1
		224.0.0.1 ::1 :: fe80::1 fd00::1 ::ffff:10.0.0.1 ::ffff:127.0.0.1 64:ff9b::a00:1 2002:a00:1::`) {
		client, dialled := network(t, map[string][]string{"site.test": {public, private}}, nil)
		for _, host := range []string{"site.test", net.JoinHostPort(private, "80")} {
			_, err := fetch(t, client, "http://"+host)
			assert.ErrorIs(t, err, ErrPrivate, "%s as %s", private, host)
		}
		assert.Empty(t, *dialled, private)
	}
}

func TestEachRedirectIsChecked(t *testing.T) {
	for target, want := range map[string]string{
		"http://inner.test/": "not a public address", "http://site.test:22/": "port 22",
		"ftp://site.test/": "not an http", "/again": "too many redirects",
	} {
		addresses := map[string][]string{"site.test": {public}, "inner.test": {"10.0.0.1"}}
		client, dialled := network(t, addresses, func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, target, http.StatusFound)
		})
		_, err := fetch(t, client, "http://site.test/")
		assert.ErrorContains(t, err, want)
		assert.Subset(t, []string{public + ":80"}, *dialled, "it connects to the address that it checked")
	}
}

func TestPages(t *testing.T) {
	for _, c := range []struct{ kind, body, want, refusal string }{
		{
			"text/html",
			`<nav>menu</nav><p>aside</p><article><h1>Title</h1><script>x()</script><a href="/b">link</a></article>`,
			"# Title\n\n[link](http://site.test/b)", "",
		},
		{"text/html; charset=iso-8859-1", "<nav>menu</nav><p>caf\xe9</p>", "café", ""},
		{"application/json", `{"a":"<b>"}`, `{"a":"<b>"}`, ""},
		{"image/png", "x", "", "not text"},
		{"text/plain", strings.Repeat("x", largestBody+1), "", "larger than"},
	} {
		client, _ := network(t, map[string][]string{"site.test": {public}}, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.kind)
			fmt.Fprint(w, c.body)
		})
		text, err := fetch(t, client, "http://site.test/a")
		assert.Equal(t, c.want, text)
		if c.refusal != "" {
			assert.ErrorContains(t, err, c.refusal)
		}
	}
}

func TestSearchResults(t *testing.T) {
	hits, err := readHits(`<div class="result result--ad"><a class="result__a" href="https://ad.test/">Ad</a></div>
		<div class="result"><a class="result__a" href="` +
		`//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.test%2F%3Fq%3D1%26utm_source%3Dx">A <b>page</b></a>
		<a class="result__snippet">About
		it</a></div><div class="result"><a class="result__a" href="https://a.test/?q=1">Again</a></div>`)
	require.NoError(t, err)
	assert.Equal(t, []Hit{{"A page", "https://a.test/?q=1", "About it"}}, hits)
}
