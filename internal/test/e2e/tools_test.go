//go:build tooling

package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"prism/internal/prose"
	"prism/internal/test/testkit"
)

func TestToolingPython(t *testing.T) {
	with := func(body string) files {
		return files{
			"calc.py": "def add(a, b):\n    return a + b\n",
			"test_calc.py": "import unittest\nfrom calc import add\n\n" +
				"class Calc(unittest.TestCase):\n    def test_add(self):\n        " + body + "\n",
		}
	}
	asserting := with("self.assertEqual(add(1, 2), 3)")
	testProof(t, files{
		"calc.py":     "",
		"test_old.py": "import unittest\n\nclass Old(unittest.TestCase):\n    def test_old(self):\n        pass\n",
	},
		map[string]proofCase{
			"a real test":      {"python3 -m unittest", asserting, proven},
			"no assertion":     {"python3 -m unittest", with("add(1, 2)"), noneNoticed},
			"only an old test": {"python3 -m unittest -k test_old", asserting, "selects none of the new tests"},
		})
}

func TestToolingNode(t *testing.T) {
	with := func(body string) files {
		return files{
			"add.js": "module.exports = (a, b) => require('identity')(a + b)\n",
			"add.test.js": "const test = require('node:test')\nconst assert = require('node:assert')\n" +
				"const add = require('./add')\n\ntest('adds', () => {\n  " + body + "\n})\n",
		}
	}
	asserting := with("assert.equal(add(1, 2), 3)")
	testProof(t, files{
		"package.json":                   "{}",
		".gitignore":                     "node_modules\n",
		"node_modules/identity/index.js": "module.exports = x => x\n",
	},
		map[string]proofCase{
			"a real test":     {"node --test", asserting, proven},
			"no assertion":    {"node --test", with("add(1, 2)"), noneNoticed},
			"no test matches": {"node --test --test-name-pattern=nothing", asserting, "**Not proven**"},
		})
}

func TestToolingRust(t *testing.T) {
	// rustup's proxies look for the toolchain in the home folder, which is a scratch one here.
	sysroot, err := exec.CommandContext(t.Context(), "rustc", "--print", "sysroot").Output()
	require.NoError(t, err)
	cargo := "PATH=" + prose.ShellWord(strings.TrimSpace(string(sysroot))+"/bin") + ":$PATH cargo test --offline"
	const add = "pub fn add(a: i32, b: i32) -> i32 { a + b }\n"
	test := func(body string) string { return "#[test]\nfn adds() {\n    " + body + ";\n}\n" }
	asserting := files{"src/lib.rs": add, "tests/add.rs": test("assert_eq!(calc::add(1, 2), 3)")}
	testProof(t, files{
		"Cargo.toml": "[package]\nname = \"calc\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
		".gitignore": "target\n",
		"src/lib.rs": "",
	},
		map[string]proofCase{
			"a real test":        {cargo, asserting, proven},
			"no assertion":       {cargo, files{"src/lib.rs": add, "tests/add.rs": test("calc::add(1, 2)")}, noneNoticed},
			"no test matches":    {cargo + " nothing", asserting, "runs no test"},
			"a test in the code": {cargo, files{"src/lib.rs": add + test("assert_eq!(add(1, 2), 3)")}, proven},
		})
}

func TestToolingOpenSSHAgreesOnSignatures(t *testing.T) {
	p, _ := signedProject(t, "")
	for _, kind := range []string{"ed25519", "rsa"} {
		p.Sh("ssh-keygen -q -N '' -t " + kind + " -f ~/" + kind +
			" && echo " + kind + " $(cat ~/" + kind + ".pub) >> .prism/allowed_signers && git commit -qam Key")
		done := signedStory(p, testkit.Key{File: p.Home + "/" + kind}, tasks(1), kind)
		p.Sh("cd .prism/receipts/" + done.ID + "-* && ssh-keygen -Y verify -f ../../allowed_signers -I " + kind +
			" -n prism -s approval.txt.sig < approval.txt")
	}
}
