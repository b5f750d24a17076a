package script

import (
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// Words that tell a sentence from a command, in English, German, French, Spanish, Portuguese, Italian and Dutch.
// Other scripts need no list, since programs are not named in them.
const (
	// openers begin an instruction. Some are programs too, so they decide nothing by themselves.
	openers = "verify check ensure confirm validate test run execute make go open look see inspect review try start " +
		"call assert observe visit launch build compile read compare click all " +
		"prüfe prüfen teste testen führe starte stelle alle vérifier vérifie lancer lance tester exécuter " +
		"verificar verifica verifique comprobar comprueba ejecutar ejecuta executar rodar rode probar testar " +
		"controlla controllare verificare esegui eseguire controleer voer draai"
	// neverPrograms begin nothing but sentences.
	neverPrograms = "the this these there it we you please manually visually should must ensure confirm"
	joiners       = "the that whether if sure it its an and to in on at by with for of is are " +
		"dass ob die der das den sicher que qu les le la los las el os se si che il gli dat de het"
	predicates = "should must shows prints returns displays contains passes works succeeds fails compiles is are " +
		"soll muss sollte zeigt besteht bestehen doit doivent affiche debe deben muestra deve mostra moet"
	// evasions stand in for a command.
	evasions = "n/a none manual manually nothing"
	// textTakers are programs whose arguments may be any words.
	textTakers = "echo printf : grep egrep rg git cargo npm pnpm yarn just pytest sh bash python python3 node"
)

// isMarkup spots a command that is still in its backticks, or after a bullet or a prompt.
func (p *parsed) isMarkup(stmt *syntax.Stmt) bool {
	words := p.words(stmt)
	if len(words) == 0 {
		return false
	}
	first := p.source(stmt.Cmd.(*syntax.CallExpr).Args[0])
	return len(words) == 1 && strings.HasPrefix(first, "`") && strings.HasSuffix(first, "`") ||
		strings.HasPrefix(first, "```") || len(words) > 1 && among(first, "$ - * 1. 2.")
}

// isProse judges a statement that has nothing of the shell about it: no pipe, no redirection, no assignment.
func (p *parsed) isProse(stmt *syntax.Stmt) bool {
	call, is := stmt.Cmd.(*syntax.CallExpr)
	if !is || len(call.Args) == 0 || len(call.Assigns)+len(stmt.Redirs) > 0 {
		return false
	}
	// Quotes stay on, so that a quoted word is no word of the sentence.
	var words []string
	for _, arg := range call.Args {
		words = append(words, strings.TrimRight(p.source(arg), ",.:!"))
	}
	first := words[0]
	switch {
	case len(words) == 1 && among(strings.ToLower(first), evasions):
		return true
	case p.functions[first] != nil || first == "" || strings.ContainsAny(first, `/.$"'\`+"`"):
		return false
	case strings.ContainsFunc(first, func(r rune) bool { return r > unicode.MaxASCII }):
		return true
	case len(words) == 1 || !isWord(first):
		return false
	default:
		return first != p.source(call.Args[0]) || isSentence(first, words[1:])
	}
}

func isSentence(first string, rest []string) bool {
	lower := strings.ToLower(first)
	capitalised := first != lower && first[1:] == lower[1:] && len(first) > 1
	if among(lower, neverPrograms) || capitalised && among(lower, openers) {
		return true
	}
	if modal := slices.IndexFunc(rest, func(word string) bool { return among(word, "should must") }); modal >= 0 {
		return anyAmong(rest[modal+1:], "pass succeed fail be not exit print show work return") &&
			!among(first, "echo printf :")
	}
	isFlag := func(word string) bool { return strings.HasPrefix(word, "-") }
	if among(first, textTakers) || slices.ContainsFunc(rest, isFlag) {
		return false
	}
	joins := 0
	for _, word := range rest {
		if among(word, joiners) {
			joins++
		}
	}
	allWords := !slices.ContainsFunc(rest, func(word string) bool { return !isWord(word) })
	switch {
	case among(lower, "tests all") && among(rest[len(rest)-1], "pass green"), lower == "run" && anyAmong(rest, "tests"):
		return true
	case among(first, "go make test"):
		return len(rest) > 1 && among(rest[0], "to sure the that if whether")
	case among(lower, openers):
		return len(rest) > 1 && (among(rest[0], joiners) || joins > 1 || anyAmong(rest[1:], predicates))
	case capitalised:
		return len(rest) > 1 && (joins > 0 || anyAmong(rest, predicates) || allWords && len(rest) > 2)
	default:
		return allWords && len(rest) > 1 && anyAmong(rest[:2], predicates)
	}
}

func isWord(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}
