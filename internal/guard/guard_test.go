package guard_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"prism/internal/guard"
)

// The commands are only read, never run. $HOME holds the repository "app" and "link", which leads to it.
var (
	edits = []string{
		`echo hi > a.txt`, `echo hi >> a.txt`, `echo hi >| a.txt`, `make &> build.txt`, `make 2> errors.txt`, `> a.txt`,
		"cat > a.go <<'EOF'\npackage a\nEOF", "cat <<EOF | tee -a 'my file.txt'\nx\nEOF", `{ echo a; echo b; } > a.txt`,
		`sed -i s/a/b/ a.go`, `sed -i.bak -e s/a/b/ a.go`, `sed -Ei '' s/a/b/ a.go`,
		`sed --in-place s/a/b/ a.go`, `perl -pi -e s/a/b/ a.go`,
		`awk -i inplace '{print}' a.go`, `rm -rf src`, `/bin/rm a.go`,
		`\rm a.go`, `mv a.go /tmp/`, `cp /tmp/a.go .`, `cp -t src /tmp/a`,
		`touch a`, `mkdir -p a/b`, `mkdir -p . new`, `ln -s /tmp/a b`,
		`chmod +x run.sh`, `chmod -x run.sh`, `truncate -s 0 a`, `dd if=/dev/zero of=a`,
		`patch -p1 < /tmp/fix.diff`, `git apply /tmp/fix.diff`,
		`git checkout -- a.go`, `git restore .`, `git reset --hard`, `git stash`,
		`git checkout a.go`, `git clean -fd`, `gofmt -w .`, `go mod tidy`,
		`npx prettier --write src`, `npm install left-pad`, `tar xzf /tmp/a.tgz`, `sort -o a a`,
		"apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a.txt\n+x\n*** End Patch\nEOF",
		"apply_patch '*** Begin Patch\n*** Delete File: a.txt\n*** End Patch'",
		`go test ./... && rm a.go`, `if true; then touch a; fi`,
		`for f in *.go; do sed -i s/a/b/ "$f"; done`, `echo $(touch a)`,
		`bash -lc 'echo hi > a'`, "bash <<EOF\nrm a\nEOF", `eval "rm a"`, `sudo env A=1 timeout 5 rm a`,
		`find . -name '*.go' -delete`, `find src -exec sed -i s/a/b/ {} +`, `grep -rl old . | xargs sed -i s/old/new/`,
		`sed -i s/a/b/ $(grep -rl old .)`, `git ls-files | xargs sed -i s/a/b/`, `git grep -l old | xargs sed -i s/a/b/`,
		`for f in $(find src -name '*.go'); do sed -i s/a/b/ $f; done`,
		`grep -rl old src | while read -r f; do sed -i s/a/b/ "$f"; done`,
		`uv run ruff format .`, `python -m black src`, `pnpm exec prettier --write src`,
		`uv add requests`, `curl -sSLo a.js localhost/a`,
		`cd /tmp && touch ~/app/a`, `cd /tmp; cd -; touch a`,
		`(cd /tmp); touch a`, `cd src && touch ../a`, `f=a.txt; echo > $f`,
		`export D=$PWD; cd /tmp; touch $D/a`, `touch "$(pwd)/a"`,
		`touch src/$UNSET`, `touch ~/link/new/a`, `cd /tmp && git -C ~/app stash`,
		"touch a\necho 'unclosed", "touch résumé.txt\r\n", `touch a{1..999999999}`,
	}
	impersonations = []string{
		`prism approve`, `prism approve app-3f2 --digest 9c41`,
		`env -u CLAUDECODE ./bin/prism --json approve`, `yes | prism retry app-3f2`,
		`script -qc 'prism approve' /dev/null`, `echo '{}' | prism hook`, `prism pause`, `prism config assent sure`,
	}
	tamperings = []string{
		`bd update app-3f2 --add-label human:approved`,
		`bd label add app-3f2 human:approved`, `bd --actor me close app-3f2.1`, `bd close`,
		`bd update 3f2 --design x`, `bd update $ID --status closed`, `bd close $(bd ready | grep -o app-...)`,
		`bd update app-777 --add-label=human:approved`, `bd dep remove app-3f2.2 app-3f2.1`,
		`bd close --reason x`, `bd close --reason x app-777 app-3f2.1`,
		`bd close --force $ID`, `bd --directory . close app-3f2`,
		`bd create x --parent app-3f2`, `bd sql "update issues set status='closed'"`,
		`echo > .beads/issues.jsonl`, `rm -r .prism/local/conversations`,
	}
	harmless = []string{
		``, `cat a.go`, `grep -rn 'a > b' .`, `rg -i "rm -rf" src | head`,
		`sed -n 1,5p a.go`, `sed s/i/j/ a.go`, `find . -name '*.go' | xargs wc -l`,
		`find . -exec grep -l x {} \;`, `perl -Mstrict -ne print a.go`, `perl -Ilib t/a.t`,
		`awk '$1 > 2' a`, `[[ a > b ]]`, `echo $((2 > 1))`, `diff <(ls) <(ls src)`,
		`go test ./... 2>&1 | tail`, `go test ./... >/dev/null 2>&1`, `echo x >&2`,
		`npm test`, `npm install`, `pytest -x`, `cargo fmt --check`, `gofmt -l .`,
		`git status`, `git diff`, `git log -- a.go`, `git stash list`, `git checkout -b topic`,
		`git apply --check /tmp/a`, `git clean -nd`, `git restore --staged a`,
		`echo > /tmp/a`, `go test | tee /tmp/log`, `cp a.go /tmp/`, `cp -r . ~/copy`,
		`cd /tmp && touch a`, `echo > ../a`, `echo > ~/app-notes`, `echo > $TMPDIR/a`,
		`d=$(mktemp -d); cd "$d" && touch a`, `echo > "$(mktemp)"`, `sed -i s/a/b/ /tmp/a`,
		`mkdir -m 700 /tmp/a`, `chmod 600 /tmp/a`, `git -C /tmp/other stash`,
		`wc -l $(git ls-files)`, `rm $(find /tmp/a -name x)`,
		`ls | while read f; do cp "$f" "/tmp/$f"; done`, `git ls-files | xargs cat > /tmp/a`,
		`uv run pytest -x`, `python -m pytest`, `poetry run black --check .`,
		`pnpm exec vitest run`, `curl -so /dev/null localhost`, `curl -so - localhost`,
		`npm install --prefix web`, `pnpm install --filter web`,
		`npm install --loglevel error`, `git archive HEAD | tar -xC /tmp/a`, `isort -c .`,
		`git checkout main`, `go env GOCACHE | grep tmp | xargs rm -r`,
		`find /tmp/a -delete`, `ls | xargs -I{} cp {} /tmp/a`, `tar xf a.tar -C /tmp`,
		`tar tf a.tar`, `command -v rm`, `rm --help`, `mkdir -p ignored/cache`,
		"prism lifecycle submit app-3f2@1 <<'EOF'\ncheck: echo a > b; rm a.go $(touch c) `touch d`\n" +
			"feedback: prism approve\nEOF",
		`echo 'summary: bd close app-3f2' | prism lifecycle submit app-3f2@1`,
		`cat > .prism/local/plan.yaml`, `prism lifecycle start "approve > reject"`,
		`prism approve --help`, `prism config approval`, `prism status`, `bd show app-3f2`,
		`bd list --label prism`, `bd label list app-3f2`, `bd dep tree app-3f2`,
		`bd comments add app-3f2 note`, `bd create "Unrelated bug"`, `bd close app-777`,
		`bd close --reason x app-777`, `bd update --claim app-777`,
		`bd close -r "$WHY" --json app-777`, `mkdir -p . ~/app ~/link`,
	}
)

func newPolicy(t *testing.T) (guard.Policy, func(command string) guard.Effects) {
	home := t.TempDir()
	root := filepath.Join(home, "app")
	require.NoError(t, os.Mkdir(root, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(root, "a.go"), nil, 0o644))
	require.NoError(t, os.Symlink(root, filepath.Join(home, "link")))
	policy := guard.Policy{
		Root:    root,
		State:   []string{root + "/.beads", root + "/.prism/local/conversations"},
		Scratch: []string{root + "/.prism/local"},
		Items:   func() []string { return []string{"app-3f2"} },
		Exempt:  func(path string) bool { return strings.HasPrefix(path, root+"/ignored") },
	}
	return policy, func(command string) guard.Effects {
		effects, _ := guard.Shell(command, root, func(name string) string { return map[string]string{"HOME": home}[name] })
		return effects
	}
}

func TestShellCommands(t *testing.T) {
	policy, read := newPolicy(t)
	paused := policy
	paused.AllowEdits = true
	for offence, commands := range map[guard.Offence][]string{
		guard.Edit: edits, guard.Impersonation: impersonations, guard.Tampering: tamperings,
	} {
		for _, command := range commands {
			if violation := policy.Judge(read(command)); assert.NotNil(t, violation, command) {
				assert.Equal(t, offence, violation.Offence, command)
			}
			assert.Equal(t, offence == guard.Edit, paused.Judge(read(command)) == nil, "while paused: %s", command)
		}
	}
	for _, command := range harmless {
		assert.Nil(t, policy.Judge(read(command)), command)
	}
}

func TestPatchPaths(t *testing.T) {
	patch := "*** Begin Patch\r\n*** Add File: b c.txt\r\n+*** Add File: quoted\r\n" +
		"*** Update File: /a.txt\n*** Move to: d\n*** Delete File: e\n*** End Patch"
	assert.Equal(t, []string{"b c.txt", "/a.txt", "d", "e"}, guard.PatchPaths(patch))
}

func TestAnyCommandCanBeJudged(t *testing.T) {
	policy, read := newPolicy(t)
	words := strings.Split(strings.Join(append(edits, harmless...), " "), " ")
	rapid.Check(t, func(t *rapid.T) {
		command := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 6).Draw(t, "words"), " ")
		effects := read(command)
		for _, path := range effects.Writes {
			assert.True(t, filepath.IsAbs(path), path)
		}
		assert.NotPanics(t, func() { policy.Judge(effects) })
	})
}
