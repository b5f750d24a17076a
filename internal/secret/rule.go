package secret

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"prism/internal/prose"
)

// rule finds one form of secret: the longest group of a match, or else the whole match.
type rule struct {
	keywords   []string
	expression func() *regexp.Regexp
	// named asks for a word of a secret's name too, near the keyword.
	named bool
	// reach is how many lines above and below a keyword a match may take in.
	reach int
	// entropy, in bits for each character, tells a key from a word of the same shape.
	entropy float64
	// narrow, if set, gives the parts of a finding that are secret, which may be none.
	narrow func(finding) []finding
}

// wholeText is the reach of a rule whose matches have no bound.
const wholeText = math.MaxInt

func newRule(keywords, expression string) rule {
	return rule{keywords: strings.Split(keywords, "|"), expression: prose.Pattern(expression)}
}

func namedRule(keywords, expression string) rule {
	r := newRule(keywords, expression)
	r.named = true
	return r
}

func mentionsSecret(lower string) bool {
	for keyword := range strings.SplitSeq(nameKeywords, "|") {
		if strings.Contains(lower, keyword) {
			return true
		}
	}
	return false
}

func (r rule) reaching(lines int) rule {
	r.reach = lines
	return r
}

func (r rule) narrowed(narrow func(finding) []finding) rule {
	r.narrow = narrow
	return r
}

func (r rule) unless(harmless func(finding) bool) rule {
	return r.narrowed(func(f finding) []finding { return slices.DeleteFunc([]finding{f}, harmless) })
}

// finding is a secret in a text, from start to end. The match that found it begins at lead.
type finding struct {
	text             string
	lead, start, end int
}

func (f finding) value() string  { return f.text[f.start:f.end] }
func (f finding) before() string { return f.text[f.lead:f.start] }
func (f finding) isQuoted() bool { return strings.ContainsAny(f.text[max(0, f.start-1):f.start], `"'`) }

// part is the stretch of the value between two offsets into it.
func (f finding) part(from, to int) finding {
	return finding{f.text, f.lead, f.start + from, f.start + to}
}

// find returns the findings in order. Expressions are slow, so they see only the lines around a keyword.
func (r rule) find(text, lower string) (found []finding) {
	for _, window := range r.windows(lower) {
		at := window[0]
		for _, match := range r.expression().FindAllStringSubmatchIndex(text[at:window[1]], -1) {
			f := finding{text, at + match[0], at + match[0], at + match[1]}
			for group, longest := 2, 0; group < len(match); group += 2 {
				if length := match[group+1] - match[group]; length > longest {
					f.start, f.end, longest = at+match[group], at+match[group+1], length
				}
			}
			switch {
			case entropy(f.value()) < r.entropy:
			case r.narrow != nil:
				found = append(found, r.narrow(f)...)
			default:
				found = append(found, f)
			}
		}
	}
	return found
}

// windows are the runs of whole lines within reach of a keyword, in order and apart.
func (r rule) windows(lower string) (merged [][2]int) {
	var found [][2]int
	for _, keyword := range r.keywords {
		for from := 0; ; {
			at := strings.Index(lower[from:], keyword)
			if at < 0 {
				break
			} else if r.reach == wholeText {
				return [][2]int{{0, len(lower)}}
			}
			at += from
			if window := linesAround(lower, at, r.reach); !r.named || mentionsSecret(lower[window[0]:window[1]]) {
				found = append(found, window)
			}
			from = linesAround(lower, at, 0)[1]
		}
	}
	slices.SortFunc(found, func(a, b [2]int) int { return a[0] - b[0] })
	for _, window := range found {
		if last := len(merged) - 1; last >= 0 && window[0] < merged[last][1] {
			merged[last][1] = max(merged[last][1], window[1])
		} else {
			merged = append(merged, window)
		}
	}
	return merged
}

func linesAround(text string, at, reach int) [2]int {
	start, end := at, at
	for range reach + 1 {
		start = strings.LastIndexByte(text[:max(start, 0)], '\n')
		line, _, _ := strings.Cut(text[end:], "\n")
		end = min(end+len(line)+1, len(text))
	}
	return [2]int{start + 1, end}
}

func entropy(text string) (bits float64) {
	var counts [256]float64
	for _, b := range []byte(text) {
		counts[b]++
	}
	for _, count := range counts {
		if share := count / float64(len(text)); count > 0 {
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
