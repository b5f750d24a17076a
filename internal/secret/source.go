package secret

import (
	"path"
	"slices"
	"strings"

	"prism/internal/prose"
)

func baseName(file string) string { return strings.ToLower(file[strings.LastIndexAny(file, `/\`)+1:]) }

var (
	secretName = prose.Pattern(`^(?:\.env(?:[._-].+)?|.+\.env|[._]netrc|\.pgpass|pgpass\.conf|\.git-credentials|` +
		`\.pypirc|\.htpasswd|\.s3cfg|\.vault-token|\.dockercfg|kubeconfig|id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]+)?|` +
		`\.?credentials(?:\.(?:json|ya?ml|toml|ini|csv))?|\.?secrets\.(?:json|toml|ini)|client_secret.*\.json|` +
		`service[_-]?account(?:[_-]?key)?\.json|.+\.(?:pem|key|p12|pfx|ppk|jks|keystore|kdbx|tfstate))(?:\.bak|\.backup|~)?$`)
	// sampleName is that of a file to be copied and filled in, of a public key, or of code that only has such a name.
	sampleName = prose.Pattern(`(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|defaults?|schema)(?:\.env|\.json)?$|` +
		`\.(?:md|[cm]?[jt]s|py|go|rb)$|` +
		`(?:^|[._-])(?:ca|cacerts?|certs?|certificate|chain|fullchain|bundle|csr|pub|public|pubkey)` +
		`(?:[._-]key)?\.(?:pem|key)$`)
	settingsName = prose.Pattern(
		`^(?:\.envrc|\.npmrc|\.yarnrc(?:\.yml)?|\.my\.cnf|secrets?\.ya?ml|.+\.(?:tfvars|pem|key))$`)
)

// FileName reports whether a file is named like one that exists to hold secrets.
func FileName(file string) bool {
	name := baseName(file)
	isPrivateKey := strings.HasSuffix(name, ".key") && !strings.Contains(name, "pub") // as in ca.key
	return secretName().MatchString(name) && (isPrivateKey || !sampleName().MatchString(name))
}

// MayHold is true too of the files that are often committed and often hold a secret, such as .npmrc.
func MayHold(file string) bool { return FileName(file) || settingsName().MatchString(baseName(file)) }

// Holds reports whether a file's content has a real credential: a token in a provider's form, or a private key.
// In a file that is named for it, any password that is written out counts.
func Holds(file string, content []byte) bool {
	text := string(content)
	if MayHold(file) && path.Ext(baseName(file)) != ".pem" {
		if redact(text, passwordRules(), func(f finding) bool { return !isStandIn(f.value()) }) != text {
			return true
		}
	}
	lower := lowerASCII(text)
	return slices.ContainsFunc(certainRules(), func(r rule) bool {
		return slices.ContainsFunc(r.find(text, lower), isCertain)
	})
}

var identifier = prose.Pattern(`^[A-Za-z_.]+[,;:)]*$`)

// Suspects reports whether code or settings have a password written out. It is less sure than Holds, and unlike
// Scrub it lets one variable be assigned to another.
func Suspects(text string) bool {
	return text != redact(text, allRules(), func(f finding) bool {
		isVariable := !f.isQuoted() && identifier().MatchString(f.value()) && !variableName().MatchString(f.before())
		return !isVariable && !isStandIn(f.value())
	})
}

func isStandIn(value string) bool {
	return placeholder().MatchString(value) || strings.HasPrefix(value, "<") || strings.HasPrefix(value, "ENC[")
}

// Mask hides the tokens and private keys that Holds knows. Every line stays, and all other text.
func Mask(text string) string { return redact(text, certainRules(), isCertain) }

// MaskDiff is Mask for a diff that git made. It also hides the values in the files that are named for secrets.
func MaskDiff(diff string) string {
	var out strings.Builder
	var files []string
	inHunk := false
	for line := range strings.Lines(Mask(diff)) {
		content := strings.TrimRight(line[1:], "\r\n")
		switch {
		case strings.HasPrefix(line, "diff "):
			files, inHunk = nil, false
		case !inHunk && (strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")):
			files = append(files, strings.Trim(line[4:], "\"\t\r\n"))
		case strings.HasPrefix(line, "@@"):
			if inHunk = true; slices.ContainsFunc(files, MayHold) { // git quotes an earlier line after the numbers
				line = hunkContext().ReplaceAllString(line, "$1")
			}
		case !inHunk || !strings.ContainsAny(line[:1], "+- "):
		case slices.ContainsFunc(files, FileName):
			line = line[:1] + maskValue(content) + line[1+len(content):]
		case slices.ContainsFunc(files, MayHold):
			line = line[:1] + Scrub(content) + line[1+len(content):]
		}
		out.WriteString(line)
	}
	return out.String()
}

var (
	hunkContext = prose.Pattern(`^(@@.*?@@).*`)
	// layout is the part of a line that tells nothing: the name before a value, or all of a line that has no value.
	layout = prose.Pattern(`^(?:\s*(?:\[[\w .-]+\]|[{}\[\],]*|-----[A-Z ]+-----)\s*$|` +
		`\s*(?:#\s*)?(?:export )?["']?[A-Za-z_][\w.-]{0,40}["']?\s*(?:: |:$|=\s*)|\s*)`)
)

func maskValue(line string) string {
	kept := layout().FindString(line)
	switch rest := line[len(kept):]; {
	case strings.HasPrefix(rest, "#") && strings.TrimSpace(kept) == "":
		return Scrub(line)
	case strings.Trim(rest, "=") == "" && strings.HasSuffix(kept, "=") && !variableName().MatchString(kept):
		return Redacted // the padded end of a key
	case rest == "":
		return line
	}
	return kept + Redacted
}
