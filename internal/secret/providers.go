package secret

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"prism/internal/prose"
)

//go:embed gitleaks.tsv
var gitleaks string

// gitleaksRules are those that know a token by its form alone, and those that need the words around it.
var gitleaksRules = sync.OnceValues(func() (byForm, byContext []rule) {
	// These forms are also those of hashes, names, public keys or the tokens that tests make. Each is a first keyword.
	ambiguous := strings.Fields("curl ey zxlk sk sgp_ hvs. facebook sq0atp- flwpubk_test flwseck_test bedrock-api-key-")
	const assigns, longestCommand = `(?:=|>|:{1,3}=`, 6
	for line := range strings.Lines(gitleaks) {
		if line[0] == '#' {
			continue
		}
		fields := strings.SplitN(strings.TrimSpace(line), "\t", 3)
		r := newRule(fields[0], fields[2])
		r.entropy, _ = strconv.ParseFloat(fields[1], 64) // a test compiles every rule
		if strings.Contains(fields[2], assigns) || slices.Contains(ambiguous, r.keywords[0]) {
			byContext = append(byContext, r.reaching(longestCommand))
		} else {
			byForm = append(byForm, r)
		}
	}
	return byForm, byContext
})

const keyHeader = `-----BEGIN[ A-Z0-9_-]*PRIVATE KEY(?: BLOCK)?-----`

// certainRules find what is a credential wherever it stands, unless it is a placeholder.
var certainRules = sync.OnceValue(func() []rule {
	const keyGap = `(?:\\[rn]|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*|\bb["']|\W)`
	byForm, _ := gitleaksRules()
	return append([]rule{
		newRule("private key", keyHeader+keyGap+`*?([A-Za-z0-9][A-Za-z0-9+/]{19,}(?:`+keyGap+`{1,80}?[A-Za-z0-9+/]{40,})*`+
			`(?:`+keyGap+`{1,80}?[A-Za-z0-9+/=]+){0,2}?`+keyGap+`{0,80}?-----END|`+
			`[A-Za-z0-9][A-Za-z0-9+/]{39,}(?:`+keyGap+`{1,80}?[A-Za-z0-9+/]{40,})*)`).reaching(wholeText).narrowed(keyLines),
		newRule("sk-", `\bsk-(?:(?:ant|proj|or|svcacct|admin)-[\w-]{32,}|[A-Za-z0-9]{32,})`),
		newRule("prism_", `\bprism_[0-9a-f]{64}\b`),
		newRule("hvs.", `\bhvs\.[\w-]{90,120}`),
		newRule("secret_access_key|secretaccesskey", `(?i)secret_?access_?key\W{1,6}?([a-z0-9/+]{40})(?:[^\w/+=]|$)`),
		newRule("accountkey=", `AccountKey=([A-Za-z0-9+/]{86}==)`),
		newRule("://", `://[\w.-]*:([^\s/@"'$<{%]{12,})@[\w-]+\.[\w.-]+`).unless(isSampleAddress),
	}, byForm...)
})

var base64Run = prose.Pattern(`(?:\\[rn]|(?m:^\+)|\bb["']|-----END)|([A-Za-z0-9+/=]{2,})`)

// keyLines are the pieces of a private key without what parts them: line ends, quotes and the marks of a diff.
func keyLines(key finding) (lines []finding) {
	for _, match := range base64Run().FindAllStringSubmatchIndex(key.value(), -1) {
		if match[2] >= 0 {
			lines = append(lines, key.part(match[2], match[3]))
		}
	}
	return lines
}

var (
	sampleHost = prose.Pattern(`(?i)^@(?:127\.|0\.0\.|[\w.-]*(?:example|localhost|\.(?:test|invalid|local)\b))`)
	// placeholder knows the words of made-up tokens, and the keys that AWS, Azure and Stripe print in their manuals.
	placeholder = prose.Pattern(`(?i:example|sample|placeholder|dummy|redacted|changeme|x{6}|0{8}|^[sr]k_test_)|` +
		`(?:^|[_-])(?:fake|mock|test|your|FAKE|MOCK|TEST|YOUR)|^Eby8vdM02xNOcqFl`)
)

// isSampleAddress reports whether the password in an address is made of words, or is for no real server.
func isSampleAddress(f finding) bool {
	const leastChanges = 6 // from one class of character to another, as in a generated password
	class := func(b byte) int { return slices.Index([]bool{b >= 'a', b >= 'A', b >= '0', true}, true) }
	password, changes := f.value(), 0
	for i := 1; i < len(password); i++ {
		if class(password[i]) != class(password[i-1]) {
			changes++
		}
	}
	return changes < leastChanges || sampleHost().MatchString(f.text[f.end:])
}

// isCertain rules out a placeholder, and a match in the middle of a longer word or of encoded data.
func isCertain(f finding) bool {
	if strings.Contains(f.before(), "PRIVATE KEY") {
		return !placeholder().MatchString(f.value())
	}
	const leastEntropy = 3
	escaped := f.start > 1 && f.text[f.start-2] == '\\'
	inWord := f.start > 0 && isAlphanumeric(f.text[f.start-1]) && !escaped
	return !inWord && !inEncodedData(f) && entropy(f.value()) >= leastEntropy && !placeholder().MatchString(f.value())
}

func inEncodedData(f finding) bool {
	const run = 40
	around := f.text[max(0, f.start-run):f.start]
	return len(around) == run && !strings.ContainsFunc(around, func(r rune) bool {
		return r != '+' && r != '/' && (r > 'z' || !isAlphanumeric(byte(r)))
	})
}

func isAlphanumeric(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
}
