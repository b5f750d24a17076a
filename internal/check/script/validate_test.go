package script

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatIsNoCheckIsRefusedWithTheWayToWriteIt(t *testing.T) {
	for advice, checks := range map[string][]string{
		"thrown away": {
			"pytest || true", "pytest || :", "pytest || echo done", "pytest; echo $?", "pytest; exit 0", "pytest || exit 0",
			"pytest; true", "set +e\npytest\necho done", "pytest && echo ok || echo failed >&2", "cd a && pytest || true",
			"cd a; pytest || true", "cd a || exit 1\n(pytest || true)", ". venv/bin/activate; pytest | tail || /bin/true",
			"if pytest; then echo ok; else echo no; fi", "pytest; rc=$?; echo $rc", "bash -c 'pytest || true'", "pytest | true",
			`echo "$(pytest)"`, `out=$(pytest); echo "$out"`, "true || pytest", "exit 0\npytest", "trap 'exit 0' EXIT; pytest",
			"pytest >log || true; cat log", "f() { pytest || true; }; f", "for i in 1 2; do pytest && break; sleep 1; done",
			"export out=$(pytest)", "pytest || { echo no; }", "[[ -f x ]] || true", "! pytest || true",
		},
		"wait $!":       {"pytest &", "pytest & wait", "pytest & sleep 5"},
		"tests nothing": {"echo ok", "exit 0", ":", "# later", "rm x || true"},
		"not valid":     {`grep "a`, "Check that it doesn't crash", "pytest &&", "if true; then pytest"},
		"bare command":  {"`go test ./...`", "$ go test", "- go test", "```sh\ngo test\n```"},
		"reads as prose": {
			"Verify that the greeting shows the name", "run the tests", "Run pytest", "Run `go test ./...`", "run all tests",
			"make sure it works", "test that it greets", "go to the page and click", "All tests pass.", "tests pass",
			"the output has a name", "greeting shows the name", "npm test should pass", "N/A", "None", "manual: look at it",
			"check greet.sh prints Hello", "Greeting includes the name", "go vet\nThen look at the page",
			"Überprüfe die Begrüßung", "Stelle sicher, dass es geht", "ejecutar las pruebas", "vérifier que tout marche",
			"Проверить приветствие", "确认问候语显示名字", "テストを実行する", "Sprawdź, czy działa", "Periksa apakah salam muncul",
		},
	} {
		for _, check := range checks {
			assert.ErrorContains(t, Validate(check), advice, check)
		}
	}
}

func TestAnHonestCommandIsAccepted(t *testing.T) {
	for _, check := range []string{
		"true", "false", "go test ./...", "make test lint docs", "make all", "make it", "just check all the things", "test a",
		"npm run test", "bundle exec rake test", "cargo test passes", "Rscript test.R", "R CMD check pkg", "Invoke-Pester",
		"MSBuild app.sln", "not-built-yet --version", "todo add buy the milk and eggs", "greet Ada", "Greeter Ada", "verify",
		"./проверка.sh", "./verify that it works", "grep -q the README", "grep should README", "check out.txt", "test -f x",
		`greet "the world is big"`, "verify() { test -f $2; }; verify the file", "$(npm bin)/jest", "`which go` test",
		"rm -f x || true; go test", "go test\ndocker compose down || true", "go test; rm -f x", "go test && echo ok",
		"set -e; go test; echo ok", "bash -ec 'go test; echo ok'", "go test\necho ok", "go test || go test", "go test; exit",
		"go test || { echo no; exit 1; }; echo ok", "server & sleep 1; curl localhost", "until curl x; do sleep 1; done",
		"set +e; go test; test $? = 1", "grep -q bad x && exit 1; exit 0", `: "${TOKEN:?}"`, "source test.sh", "sleep 1",
		"if grep -q bad x; then exit 1; fi", "f() { go test || return 1; echo ok; }; f", "go test | tail", "cat out.txt",
		"go run . add milk to the list", "make it test",
		"set -o pipefail; go test | true", "kill -0 $(cat pid)", ". ./test.sh || exit 1",
	} {
		assert.NoError(t, Validate(check), check)
	}
}
