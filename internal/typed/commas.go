package typed

import (
	"strings"

	"gopkg.in/yaml.v3"

	"prism/internal/prose"
)

var (
	thousands = prose.Pattern(`^\d{3}\b`)
	// openingClause starts a sentence whose main part follows a comma.
	openingClause = prose.Pattern(`(?i)^(?:given|when|whenever|if|unless|once|after|before|while|with|without|for|on|` +
		`in|by default|otherwise|however)\b(?: |$)`)
	// laterClause cannot start a sentence of its own.
	laterClause = prose.Pattern(`^(?:and|or|but|nor|not|so|then|which|who|whose|where|because|since|though|although|` +
		`else|otherwise|even|except|including|such as|as|like|rather|instead|plus|e\.g\.|i\.e\.|etc\.?|` +
		`\w+ed (?:by|to|in|with|as|at|on|from))(?: |$)`)
	// endOfSeries is the rest of "it takes str, bytes and int".
	endOfSeries = prose.Pattern(`^\S+ (?:and|or) \S+$`)
	// operand cannot start a command: an option, an operator, a number, or a file that is not a program.
	operand = prose.Pattern(`^(?:[-|&<>;]|\d+(?: |$)|[\w-]+\.(?:sh|py|js|go|md)(?: |$)|` +
		`\S+\.(?:txt|csv|tsv|json|log|out|html|ya?ml)(?: |$))`)
	// unfinishedCommand lacks its delimiter or its file, or is printing words.
	unfinishedCommand = prose.Pattern(`\b(?:cut|sort|awk|paste|join|column|tr)\b[^|;&]* -[a-z]*[dFts]$|IFS=$|` +
		`(?:^|&& |; |! )(?:[ef]?grep|sed|awk)(?: -\S+)* (?:'[^']*'|"[^"]*"|\S+)$`)
	printingCommand = prose.Pattern(`\b(?:echo|printf) [^|;&>'"]*$`)
	// testExpression is what stands between the shell's [ and ].
	testExpression = prose.Pattern(`^(?:-[a-zA-Z] |(?:\$\(.*\)|\S+) (?:==?|!=|-eq|-ne|-lt|-le|-gt|-ge|-nt|-ot) \S+$)`)
)

// isShellTest spots `[ -f x ]` where a command belongs.
func isShellTest(list, parent *yaml.Node, in field) bool {
	return len(list.Content) == 1 &&
		(in.key == "check" || parent.Kind == yaml.SequenceNode || testExpression().MatchString(list.Content[0].Value))
}

// isSplit reports whether two neighbours in brackets were plainly meant as one entry with a comma in it.
func isSplit(left, right scalar, in field) bool {
	isTight := strings.HasPrefix(left.after, ",") && strings.HasPrefix(left.after[1:], right.raw)
	if !left.isPlain() { // the quotes may have closed early, as in "cut -d"," -f1"
		return isTight && !right.isPlain() && in.holds != names &&
			(strings.HasSuffix(left.Value, " ") || strings.HasPrefix(right.Value, " "))
	}
	if _, open := in.endsInQuotes(left.Value); open {
		return true
	}
	separator := left.after[:len(left.after)-len(strings.TrimLeft(left.after, whitespace+","))]
	if strings.Contains(separator, "\n") || left.Value == "" || right.Value == "" {
		return false
	}
	switch in.holds {
	case commands:
		return splitsCommand(left.Value, right.Value, separator)
	case sentences:
		return right.isPlain() && splitsSentence(left.Value, right.Value, isTight, in)
	default:
		isNumber := strings.Trim(left.Value, digits) == "" // as keys may be
		return isTight && !isNumber && endsInDigit(left.Value) && thousands().MatchString(right.Value)
	}
}

func splitsCommand(left, right, separator string) bool {
	switch {
	case operand().MatchString(right), unfinishedCommand().MatchString(left):
		return true
	case firstWord(left) == firstWord(right), isOneWord(left):
		return false
	default:
		return separator == "," || separator[0] == ' ' || printingCommand().MatchString(left)
	}
}

func splitsSentence(left, right string, isTight bool, in field) bool {
	betweenDigits := endsInDigit(left) && strings.ContainsAny(right[:1], digits)
	switch {
	case isTight && betweenDigits:
		return true
	case isOneWord(left) && isOneWord(right):
		return false
	case isTight, betweenDigits:
		return true
	case in.key == "answers": // "with a header" and "not now" are whole answers
		return false
	case in.key == "acceptance" && (isOneWord(left) || isOneWord(right)): // one word is no criterion
		return true
	case in.key == "acceptance" && endOfSeries().MatchString(right):
		return true
	case openingClause().MatchString(left) != openingClause().MatchString(right):
		// "when it fails, it says so", or "it is printed, with a header"
		return openingClause().MatchString(left) || right[0] >= 'a'
	default:
		endsSentence := func(text string) bool { return strings.HasSuffix(text, ".") }
		return laterClause().MatchString(right) || endsSentence(right) && !endsSentence(left)
	}
}

const digits = "0123456789"

func endsInDigit(text string) bool { return strings.TrimRight(text, digits) != text }
