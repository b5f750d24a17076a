package proof

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/lifecycle/record"
)

const (
	unittest = "python3 -B -m unittest"
	plain    = "def price(total):\n    return total\n"
	discount = "def price(total):\n    if total >= 100:\n        return total - 10\n    return total\n"
	over     = "self.assertEqual(shop.price(200), 190)"
	atLimit  = "self.assertEqual([shop.price(99), shop.price(100)], [99, 90])"
)

// suite has one test for each line, named after its place.
func suite(lines ...string) string {
	text := "import unittest, shop\nclass Price(unittest.TestCase):\n"
	for i, line := range lines {
		text += "    def test_" + string(rune('a'+i)) + "(self):\n        " + line + "\n"
	}
	return text
}

func TestWhatATestIsWorth(t *testing.T) {
	need(t, "python3")
	const helper = "def same(got, want):\n    if got != want:\n        raise ValueError(got)\n"
	const refuses = "def price(total):\n    if total is None:\n        raise ValueError()\n    print(total)\n"
	const refactored = "def cut(total):\n    return total - 10\ndef price(total):\n    return cut(total)\n"
	for name, c := range map[string]struct {
		check         string
		before, edits files
		want          record.Doubt
	}{
		"never calls the code": {"", files{"shop.py": "#\n"},
			files{"shop.py": discount, "test_shop.py": suite("self.assertIsNotNone(shop.price)")}, record.NoFaultNoticed},
		"only meets crashes": {"", files{"shop.py": "#\n"},
			files{"shop.py": refuses, "test_shop.py": suite("shop.price(1)")}, record.NoFaultNoticed},
		"asserts through a helper": {"", files{"shop.py": "#\n", "support.py": helper},
			files{"shop.py": discount, "test_shop.py": "from support import same\n" + suite("same(shop.price(200), 190)")}, ""},
		"leans on an older test": {"",
			files{"shop.py": "def price(total):\n    return total - 10 + 0\n", "test_shop.py": suite(over)},
			files{"shop.py": refactored, "test_shop.py": suite(over, "self.assertTrue(shop.cut)")}, record.OnlyOlderNotice},
		"crashes beside an older test": {"",
			files{"shop.py": "def price(total):\n    return total - 10 + 0\n", "test_shop.py": suite(over)},
			files{"shop.py": refactored, "test_shop.py": suite(over, "shop.cut(1) + 1; shop.price(1)")}, record.OnlyOlderNotice},
		"has no place for a fault": {"", files{"shop.py": "#\n"},
			files{"shop.py": "price = abs\n", "test_shop.py": suite("self.assertEqual(shop.price(-1), 1)")}, ""},
		"has no place, and asserts nothing": {"", files{"shop.py": "#\n"},
			files{"shop.py": "price = abs\n", "test_shop.py": suite("shop.price(-1)")}, record.AssertsNothing},
		"is skipped": {"", files{"shop.py": "#\n"}, files{
			"shop.py": discount, "test_shop.py": "from shop import price\n" + suite("self.skipTest('later')"),
		}, record.RanNoTest},
		"is not selected": {" -k test_a", files{"shop.py": plain, "test_shop.py": suite(over)},
			files{"shop.py": discount, "test_shop.py": suite(over, atLimit)}, record.SelectsNoNewTest},
		"needs .env": {" && test -f .env", files{"shop.py": plain, ".env": "KEY=1\n"},
			files{"shop.py": discount, "test_shop.py": suite(over)}, record.NeedsEnvFiles},
		"only a linter minds": {" && ! grep -qE 'None|False|True|> |< |\\+|101|11' shop.py", files{"shop.py": "#\n"},
			files{"shop.py": discount, "test_shop.py": suite("self.assertTrue(shop.price)")}, record.NoFaultNoticed},
		"is all that changed": {"", files{"shop.py": discount}, files{"test_shop.py": suite(over)}, record.OnlyTestsChanged},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			proof := prove(t, unittest+c.check, c.before, c.edits)
			assert.Equal(t, c.want, proof.Doubt)
			assert.Equal(t, c.want == "", proof.Proven)
		})
	}
}

func TestAnUnnoticedFaultIsShownUntilATestNoticesIt(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	weak := files{"shop.py": discount, "test_shop.py": suite(over)}
	proof := prove(t, unittest, files{"shop.py": plain}, weak)
	require.True(t, proof.Proven)
	boundary := record.Fault{Path: "shop.py", Line: 2, Before: "if total >= 100:", After: "if total > 100:"}
	require.Equal(t, []record.Fault{boundary}, proof.Faults.Unnoticed)
	require.Equal(t, proof.Faults.Noticed+1, proof.Faults.Planted)

	replant := func(edits files) record.Faults {
		judge, _ := judgeOf(t, unittest, weak, edits)
		again, err := judge.Replant(t.Context(), proof)
		require.NoError(t, err)
		return *again.Faults
	}
	boundary.Line++
	assert.Equal(t, []record.Fault{boundary}, replant(files{"shop.py": "# Prices\n" + discount}).Unnoticed)
	all := proof.Faults.Planted
	assert.Equal(t, record.Faults{Planted: all, Noticed: all, Unnoticed: []record.Fault{}},
		replant(files{"test_shop.py": suite(over, atLimit)}))
}

func TestFaultsGetEnvFilesOnlyIfTheProjectSaysSo(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	judge, _ := judgeOf(t, "test -f .env && "+unittest, files{"shop.py": plain, ".env": "KEY=1\n"},
		files{"shop.py": discount, "test_shop.py": suite(over, atLimit)})
	judge.EnvFiles = true
	proof, err := judge.Prove(t.Context())
	require.NoError(t, err)
	assert.True(t, proof.Proven)
	assert.Empty(t, proof.Faults.Unnoticed)
}

func TestRunningOutOfTimeProvesNothing(t *testing.T) {
	t.Parallel()
	judge, _ := judgeOf(t, "sleep 0.3; grep -q 'total - 10' shop.py", files{"shop.py": plain}, files{"shop.py": discount})
	judge.Time = 50 * time.Millisecond
	proof, err := judge.Prove(t.Context())
	require.NoError(t, err)
	assert.Equal(t, record.OutOfTime, proof.Doubt)
	assert.Equal(t, &record.Faults{Unnoticed: []record.Fault{}, OutOfTime: true}, proof.Faults)
}

func TestBuildOutputIsLentWhereTheCheckNeedsIt(t *testing.T) {
	t.Parallel()
	built, hello := files{"dist/lib.txt": "Hello\n"}, files{"greet.txt": "Hello\n"}
	assert.True(t, prove(t, "cmp dist/lib.txt greet.txt", built, hello).Proven)
	assert.Equal(t, record.PassesWithout, prove(t, "grep Hello dist/lib.txt", built, hello).Doubt)
}

func TestOldForms(t *testing.T) {
	t.Parallel()
	const passes, fails = "grep -q Hello greet.txt", "echo '1 failed'; exit 1"
	hello := files{"greet.txt": "Hello\n"}
	with := func(path, text string) files { return files{"greet.txt": "Hello\n", path: text} }

	emptied := prove(t, "sh ci.sh", files{"ci.sh": fails}, with("ci.sh", "true\n"))
	assert.Equal(t, record.OldRecipeFails, emptied.Doubt)
	assert.Equal(t, []record.OldForm{{Paths: []string{"ci.sh"}, Recipe: true, Tail: "1 failed\n"}}, emptied.OldForms)

	assert.True(t, prove(t, "sh ci.sh", files{"ci.sh": "true\n"}, with("ci.sh", passes)).Proven, "a stronger recipe")

	rewritten := prove(t, "sh test_greet.sh", files{"greet.txt": "Hi\n", "test_greet.sh": "grep Hi greet.txt\n"},
		with("test_greet.sh", passes))
	assert.True(t, rewritten.Proven)
	assert.Equal(t, []record.OldForm{{Paths: []string{"test_greet.sh"}}}, rewritten.OldForms)

	deleted := prove(t, `for t in test_*; do sh $t || exit; done`, files{"test_a.sh": "true", "test_b.sh": fails},
		with("test_b.sh", ""))
	assert.Equal(t, record.PassesWithout, deleted.Doubt)
	assert.Equal(t, []record.OldForm{{Paths: []string{"test_b.sh"}, Tail: "1 failed\n"}}, deleted.OldForms)

	judge, bench := judgeOf(t, passes, files{"test_shop.py": suite(over)}, with("test_shop.py", suite(over, atLimit)))
	_, err := judge.Prove(t.Context())
	require.NoError(t, err)
	assert.Len(t, bench.stages, 2, "tests that are only added to have no old form to try")

	need(t, "make")
	assert.Equal(t, record.CommandIsNew, prove(t, "make test", hello, files{"Makefile": "test:\n\ttrue\n"}).Doubt)
}

func TestOnlyTheRecipesOfAPackageGoBack(t *testing.T) {
	mixed, differs := withRecipesOf(`{"scripts": {"test": "jest"}, "jest": {}}`,
		"\uFEFF"+`{"type": "module", "scripts": {"test": "true"}}`)
	assert.True(t, differs)
	assert.JSONEq(t, `{"type": "module", "scripts": {"test": "jest"}, "jest": {}}`, mixed)
	_, differs = withRecipesOf(`{"scripts": {"test": "jest"}}`, `{"scripts": {"test":  "jest"}, "version": "2"}`)
	assert.False(t, differs)
}

func TestRustsInlineTestsAreTriedOnTheOldCode(t *testing.T) {
	t.Parallel()
	need(t, "rustc")
	const tests = "#[cfg(test)]\nmod tests {\n#[test]\nfn cuts() { assert_eq!(super::price(9), 8); }\n}\n"
	const old = "pub fn price(total: u32) -> u32 {\n    total\n}\n"
	proof := prove(t, "rustc --test lib.rs && ./lib", files{"lib.rs": old},
		files{"lib.rs": strings.Replace(old, "total\n", "total - 1\n", 1) + tests})
	assert.True(t, proof.Proven)
	assert.Equal(t, &record.Faults{Planted: 2, Noticed: 2, Unnoticed: []record.Fault{}}, proof.Faults)
}
