package secret

import (
	"slices"
	"strings"
	"sync"

	"prism/internal/prose"
)

const (
	nameKeywords = "_key|-key|apikey|api key|accesskey|access key|privatekey|signingkey|encryptionkey|accountkey|" +
		"secret|token|passw|passphrase|_pwd|_pass|.pass|-pass|storepass|keypass|credential"
	// name is the end of a name that tells of a secret.
	name = `(?:(?:api|access|private|secret|signing|encryption|account)[_ -]?key|secret|token|passw(?:or)?d|` +
		`passphrase|_pwd|(?:_|\w[.-]|store|key)pass|credentials?)` +
		`(?:[_-]?(?:key|base|value|prod|production|staging|dev|test|live|\d+))*`
	// fullName is a whole such name, which may be quoted.
	fullName = `\\?["']?[\w.:/-]*(?:` + name + `|(?-i:[A-Z]_KEY))\\?["']?`
	// assignment follows a name, which may be quoted, an index or given a type.
	assignment = `(?:\\?["']\]?)?[ \t]*(?:: \w+ = |:=|\?=|=>|[:=])[ \t]*`
	// quoted may be inside a JSON string. A value that only names a variable, as $TOKEN does, is none.
	quoted = `[bru]?(?:"""\s*([^"]+)|'''\s*([^']+)|\\"((?:[^\\\n]|\\[^"])+)|` +
		`"((?:[^"\\\n$]|\$\d\w|\\.)(?:[^"\\\n]|\\.)*)|'((?:[^'\n$]|\$(?-i:[a-z\d]))[^'\n]*))`
	value = `(?:` + quoted + `|((?:[^\s"'$={\[\\-]|-[^\s-])[^\s"']*))`
	// lineValue takes all the words up to a comment, or to the end of the line or of a mapping in braces.
	lineValue = `(?:` + quoted + `|([^\s"'$={\[\\|>](?:[^\s}\\]|\\[^rn\s]|\}\S|[ \t]+[^\s#}])*))`
	// between parts two fields of one record: white space, commas, a comment, or the mark of a diff.
	between = `(?:[\s,+]|\\[rn]|#[^\n]*\n)+`
	// block ends the line of a YAML key whose value is on the lines below.
	block = `(?:[|>][+-]?)?[ \t]*\r?\n`

	nameField  = `\b(?:parameter)?(?:name|key)` + assignment + fullName
	valueField = `\b(?:parameter)?value` + assignment
)

// passwordRules find a secret by the name that it is given, or by its place in a file or a command.
var passwordRules = sync.OnceValue(func() []rule {
	return slices.Concat([]rule{
		newRule("://", `://([^\s/@:]*:[^\s/]+|[^\s/@:]{20,})@`),
		newRule("bearer|authorization", `(?i)(?:authorization\W{1,6}(?:bearer|basic|token)\s+([\w.~+/=-]+)|`+
			`bearer\s+([\w.~+/=-]{16,}|[\w.~+/=-]*\d[\w.~+/=-]*))`),
		newRule("cookie:", `(?i)\bcookie: *([\w.-]+=[^\n"']+)`),
	}, manifestRules(), assignmentRules(), loginFileRules(), commandRules(), []rule{
		newRule("sk-", `\bsk-(?:(?:ant|proj|or|svcacct|admin)-[\w-]{8,}|[A-Za-z0-9]{20,})`),
		newRule("ghp_|gho_|ghs_|ghu_|ghr_|github_pat_|xox|akia|prism_",
			`\b(?:gh[posur]_\w{8,}|github_pat_\w{8,}|xox[a-z]-[\w-]{8,}|AKIA[A-Z0-9]{12,}|prism_[0-9a-f]{64})`),
		newRule("eyj", `\beyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]*`),
	})
})

var allRules = sync.OnceValue(func() []rule {
	byForm, byContext := gitleaksRules()
	privateKey := newRule("private key", `(?s)`+keyHeader+`.*?(?:-----END[ A-Z0-9_-]*-----|$)`).reaching(wholeText)
	return slices.Concat([]rule{privateKey}, passwordRules(), byForm, byContext)
})

// manifestRules find a value that stands apart from its name.
func manifestRules() []rule {
	const fields = `(?:` + between + `\\?["']?(?:type|description)` + assignment + `[^\n,]*)*` + between + `\\?["']?`
	blocks := namedRule("", `(?i)(?:`+nameField+between+`value|`+name+`["']?):[ \t]*`+block).
		reaching(1).narrowed(blockLines)
	blocks.keywords = []string{":\n", ":\r", ": \n", ": >", ": |"}
	return []rule{
		namedRule("value", `(?i)`+nameField+fields+valueField+lineValue).reaching(4),
		namedRule("value", `(?i)(?:[{-]|<\w+)\s*\\?["']?`+valueField+lineValue+`\\?["']?`+fields+nameField+`(?:\W|$)`).
			reaching(4),
		blocks,
		newRule("data:", `(?m)^[ \t]*(?:data|stringData):`+block).narrowed(secretData),
		newRule(`"secret"`, `"(?:data|stringData)":\s*\{([^{}]+)\}`).reaching(wholeText).narrowed(secretData),
		namedRule("</", `(?i)<[\w:.-]*`+name+`(?: [^<>]*[^<>/])?>\s*(?:<!\[CDATA\[(.+?)\]\]>|([^<$\s][^<\n]*?))\s*</`).
			reaching(2),
		namedRule("</", `(?i)(?:<(?:name|key)>`+fullName+`</\w+>\s*<(?:value|string)|`+nameField+`[^<>]*(?:>\s*<value)?)`+
			`>([^<$\s][^<\n]*)</`).reaching(2),
		namedRule("variable ", `(?i)\bvariable `+fullName+`\s*\{[^{}]*?\bdefault\s*=\s*`+quoted).reaching(6),
	}
}

func assignmentRules() []rule {
	// oddWord may be marked up, and has a digit after a letter, as words of prose do not.
	const oddWord = `[*\x60"']*([^\s*\x60"'|]*[a-z][^\s*\x60"'|]*\d[^\s*\x60"'|]{3,}|\pL{6,}\d+\b)`
	const foreignNames = "passwort|wachtwoord|contraseña|senha|mot de passe|hasło|пароль|密码|パスワード|비밀번호"
	const generated = `["']?([\w+/=-]{16,})`
	return []rule{
		namedRule("${", `(?i)\$\{\w*`+name+`:[=-]?([^\s${}?=-][^\s}]*)\}`),
		newRule("passw|passphrase", `(?m)^[ \t]*(?:[\w.-]*(?:passw(?:or)?d|passphrase|PASSWORD|PASSPHRASE)|[\w.-]+Password)`+
			`(?:: +| += +)(\pL+(?: +[\pL\pN!?-]+)+)[ \t\r]*$`).unless(isSentence),
		newRule(nameKeywords, `(?i)`+name+`(?::\*\*|(?:\*\*|\x60):|[*\x60]* *\|) *`+oddWord),
		newRule(foreignNames+"|Пароль", `(?i)(?:`+foreignNames+`) *[:=：] *`+oddWord),
		newRule(nameKeywords, `(?i)`+name+assignment+value).unless(isCode),
		newRule("_key=|pwd=", `(?:[A-Z\d]_KEY|; ?(?i:pwd))=`+value),
		newRule("pass|pwd|psk", `(?m)(?:^[ \t]*|[{,?&] ?|["'])(?:pass|pwd|psk)`+assignment+value).unless(isCode),
		newRule("_key|-key|auth|sig=", `(?i)(?:[_-]key(?:-data)?|\b_?auth|authident|[?&]sig)`+assignment+generated).
			unless(func(f finding) bool { return !looksGenerated(f.value()) }),
		newRule("auth", `(?i)\b(?:auth *= *|\w*(?:basic|digest)auth)\(\s*["'][^"'\n]*["'],\s*`+quoted),
		newRule("_auth", `(?m)(?:^|[:\s])_auth *= *`+value),
		namedRule("define(|set|put|with|passw", `(?i)(?:\b(?:define|setenv|putenv|setproperty|put|set)`+
			`\(\s*`+fullName+`\s*,\s*|`+
			`\b(?:set|with)\w*`+name+`\(|(?m:^)[ \t]*\w*passw(?:or)?d[ \t]+)`+quoted),
		namedRule("env |setx |set -", `(?:\bENV|\b[Ss]et[Ee]nv|\bsetx|\bset -g?x) (?i:`+fullName+`) +`+value),
		namedRule(" is ", `(?i)`+name+` is ["'\x60]?([^\s"'\x60]*[a-z][^\s"'\x60]*\d[^\s"'\x60]*)`),
		newRule("password '|identified ", `(?i)\b(?:password|identified (?:with \w+ )?by) '([^'\n]+)'`),
	}
}

// loginFileRules know .netrc, .pgpass, servers' settings, and connection strings that are not URLs.
func loginFileRules() []rule {
	const gap = `(?:\s|\\n)+`
	return []rule{
		newRule("password", `(?i)(?:(?:\bmachine`+gap+`\S+?`+gap+`|(?m:^)[ \t]*(?:default`+gap+`)?)(?-i:login)`+gap+`\S+?|`+
			`\bmachine`+gap+`(?:\S+\.\w+|localhost))`+gap+`(?:account \S+`+gap+`)?password[ \t]+`+value).reaching(3),
		newRule("password|requirepass|masterauth|rootpw|bindpw",
			`(?m)^[ \t]*(?:password|requirepass|masterauth|rootpw|bindpw)[ \t]+([^\s"'$=:]\S*)[ \t\r]*$`),
		newRule("--requirepass", `--requirepass[ =]`+value),
		newRule(":", `(?:^|[\s"'])[\w.*/-]+:(?:\d{4,5}|\*):(?:[A-Za-z_][\w.-]*|\*):(?:[A-Za-z_][\w.@-]*|\*):([^\s"'$]+)`).
			unless(func(f finding) bool { return ipv6().MatchString(f.text[f.lead:f.end]) }),
		newRule("@tcp(|@unix(", `\w:([^\s"'$%][^\s"']*)@(?:tcp|unix)\(`),
		newRule("oracle|sqlplus", `(?:jdbc:oracle:\w+:|\bsqlplus (?:-\w+ )*)\w+/([^\s@$]+)`),
	}
}

var ipv6 = prose.Pattern(`^\W?[[:xdigit:]]{1,4}(?::[[:xdigit:]]{0,4}){4,}`)

func commandRules() []rule {
	const words = `(?: [^\n|;&]*?)? `
	return []rule{
		newRule(" set ", `(?i)\bconfig(?:ure)? set \S*`+name+` +`+value),
		newRule("prism config", `\bprism config \w+_key +`+value),
		newRule("mysql|mariadb", `\b(?:mysql|mariadb)\w* (?:[^\n|;&]* )?-p`+value),
		newRule("sshpass|login", `\b(?:sshpass|(?:docker|podman|az|oc|cf|registry) login(?: [^\n|;&]*?)?) -p *`+value),
		newRule("mongo|redis-cli|sqlcmd|ldap|zip", `(?:^|[\s"'])(?:mongo(?:sh|dump|restore|import|export)?`+words+`-p|`+
			`redis-cli`+words+`-a|(?:sqlcmd|zip|unzip)`+words+`-P|ldap\w+`+words+`-w) +`+value).unless(isPorts),
		newRule("htpasswd", `\bhtpasswd -(?:\w*(?:nB?b|bB?n)\w*|[Bcm]*b[Bcm]* \S+) \S+ `+value),
		newRule("pass:", `-pass(?:in|out|word)? pass:`+value),
		newRule("--password-stdin|--with-token|sudo -s|chpasswd", `\b(?:echo|printf) (?:-n )?`+value+
			`["']? *\|[^\n|;&]*(?:--password-stdin|--with-token|sudo -S|chpasswd)`),
		newRule("--pass ", `--pass +`+value),
		namedRule("-", `(?i)(?:^|\s)--?[\w-]*`+name+`[ \t]+`+value),
	}
}

var (
	// reference is a word of a language, a call, an index, or a field of something that holds settings.
	reference = prose.Pattern(`^(?:(?i:null|nil|none|true|false|undefined|await|new|str|string|bytes|bool|boolean|int|` +
		`password|token|secret)[,;:)]*(?:[\s"']|$)|[|>][+-]?\s|` +
		`[&*]?[A-Za-z_]{2,}(?:\.[A-Za-z_]\w*)*!?[(\[](?:.*[)\]]|\s)|` +
		`(?:self|this|process|os|env|req|request|args|opts|options|cfg|config|settings|params|var|\w)` +
		`\.[A-Za-z_.]+[,;)]*(?:\s|$))`)
	sentence = prose.Pattern(`\b(?:the|an?|is|are|be|of|to|in|for|must|should|if|or|and|not|await|new)\b`)
	ports    = prose.Pattern(`^[\d.]+:[\d:]+$`)
)

// isCode reports whether what is assigned says where a secret comes from, rather than what it is.
func isCode(f finding) bool {
	isExpansion := strings.HasSuffix(f.before(), ":") && strings.ContainsAny(f.value()[:1], "-?+") // as in ${TOKEN:-}
	endsBold := f.value() == "**"                                                                  // as in **Password:**
	return isExpansion || endsBold || !f.isQuoted() && reference().MatchString(prose.Head(f.text[f.start:], 200)+"\n")
}

func isSentence(f finding) bool { return sentence().MatchString(f.value()) }
func isPorts(f finding) bool    { return ports().MatchString(f.value()) }

// looksGenerated tells a key from a name by its digits, which a name has few of, and mostly at its end.
func looksGenerated(text string) bool {
	const leastEntropy = 3.3
	digits := strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	return len(digits) > 2 && entropy(text) >= leastEntropy
}
