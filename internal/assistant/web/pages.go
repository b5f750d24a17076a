package web

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	htmltomarkdown "github.com/JohannesKaufmann/html-to-markdown/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"

	"prism/internal/prose"
)

// SearchHost is where queries go.
const SearchHost = "html.duckduckgo.com"

// Fetch returns a page as text: the main part of HTML as Markdown, and anything else as it is.
func (c Client) Fetch(ctx context.Context, address *url.URL) (string, error) {
	fetched, err := c.get(ctx, address)
	if err != nil || !strings.Contains(fetched.kind, "html") {
		return fetched.text, err
	}
	document, err := html.Parse(strings.NewReader(fetched.text))
	if err != nil {
		return "", err
	}
	for _, node := range dom.FindAllNodes(document, hasTag("nav", "footer", "aside", "svg")) {
		dom.RemoveNode(node)
	}
	main := cmp.Or(dom.FindFirstNode(document, hasTag("article")), dom.FindFirstNode(document, hasTag("main")), document)
	markdown, err := htmltomarkdown.ConvertNode(main, converter.WithDomain(fetched.address.String()))
	return string(markdown), err
}

func hasTag(tags ...string) func(*html.Node) bool {
	return func(node *html.Node) bool { return slices.Contains(tags, dom.NodeName(node)) }
}

func hasClass(class string) func(*html.Node) bool {
	return func(node *html.Node) bool { return dom.HasClass(node, class) }
}

// Hit is one result of a search.
type Hit struct{ Title, URL, Snippet string }

// Search reads DuckDuckGo's page of results.
func (c Client) Search(ctx context.Context, query string) ([]Hit, error) {
	address := &url.URL{Scheme: "https", Host: SearchHost, Path: "/html/", RawQuery: url.Values{"q": {query}}.Encode()}
	fetched, err := c.get(ctx, address)
	if err != nil {
		return nil, err
	}
	return readHits(fetched.text)
}

func readHits(page string) (hits []Hit, err error) {
	document, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return nil, err
	}
	words := func(node *html.Node) string {
		if node == nil {
			return ""
		}
		return prose.Shorten(prose.OneLine(dom.CollectText(node)), 200)
	}
	for _, result := range dom.FindAllNodes(document, hasClass("result")) {
		link := dom.FindFirstNode(result, hasClass("result__a"))
		if link == nil || dom.HasClass(result, "result--ad") {
			continue
		}
		target := destination(dom.GetAttributeOr(link, "href", ""))
		if target != "" && !slices.ContainsFunc(hits, func(hit Hit) bool { return hit.URL == target }) {
			hits = append(hits, Hit{words(link), target, words(dom.FindFirstNode(result, hasClass("result__snippet")))})
		}
	}
	return hits, nil
}

// destination unwraps a result's link, and drops its tracking parameters.
func destination(link string) string {
	if wrapped, err := url.Parse(link); err == nil {
		link = cmp.Or(wrapped.Query().Get("uddg"), link)
	}
	target, err := Parse(link)
	if err != nil {
		return ""
	}
	query := target.Query()
	for name := range query {
		if strings.HasPrefix(name, "utm_") || name == "gclid" || name == "fbclid" || name == "msclkid" {
			query.Del(name)
		}
	}
	target.RawQuery = query.Encode()
	return target.String()
}
