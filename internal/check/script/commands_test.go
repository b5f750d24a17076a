package script

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCommandsAreSeenThroughWhatWrapsThem(t *testing.T) {
	for check, want := range map[string]string{
		`go test ./... -run 'A B' | tail -5`:                   "go,test,./...,-run,A B; tail,-5",
		`cd web && CI=1 npx --yes -p vitest vitest run a\ b`:   "web: CI=1 vitest,run,a b",
		`(cd a; cd b; make); make x`:                           "a/b: make; make,x",
		`cd a; make; cd -; make; pushd b; make; popd; make`:    "a: make; make; b: make; make",
		`env -u X -C sub A=1 timeout -k 1 5s uv run pytest -q`: "sub: A=1 pytest,-q",
		`export P=src; T="a.py b.py"; pytest $T "$T" $OTHER`:   "P=src pytest,a.py,b.py,a.py b.py,$OTHER",
		`T=x bash -euo pipefail -c 'cd a && make $T'; ls`:      "a: T=x make,x; ls",
		`out=$(npm test); for f in a; do ! grep x "$f"; done`:  "npm,test; grep,x,$f",
		`command -v go; env; sh test.sh -c; npm exec -- jest`:  "command,-v,go; env; sh,test.sh,-c; jest",
		`export A='sh -c "$A"'; sh -c "$A"`:                    "",
		`go test "`:                                            "",
	} {
		var got []string
		for _, command := range Commands(check) {
			line := strings.Join(append(command.Env, strings.Join(command.Words, ",")), " ")
			if command.Dir != "" {
				line = command.Dir + ": " + line
			}
			got = append(got, line)
		}
		assert.Equal(t, want, strings.Join(got, "; "), check)
	}
}
