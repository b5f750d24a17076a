package testlog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// recorded is what a real runner printed for a shop with one test.
func recorded(t *testing.T, name string) Log {
	text, err := os.ReadFile("testdata/" + name + ".txt")
	require.NoError(t, err)
	return Log(text)
}

func TestRealOutput(t *testing.T) {
	failing := map[string]string{
		"go": "TestPrice/member", "unittest": "test_shop.Price.test_price", "cargo": "tests::gives_a_price",
		"pytest": "test_plain.py::test_price", "pytest-q": "test_plain.py::test_price", "maven": "givesAPrice(ShopTest)",
		"node": "gives a price", "node-spec": "gives a price", "mocha": "gives a price", "jest": "shop › gives a price",
		"vitest": "shop.test.js > shop > gives a price",
	}
	causes := map[string]Cause{"asserted": Assertion, "crashed": Crash, "unloaded": Load}
	paths, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txt")
		runner, outcome, _ := strings.Cut(name, ".")
		for _, log := range []Log{recorded(t, name), Log(strings.ReplaceAll(string(recorded(t, name)), "\n", "\r\n"))} {
			if cause, failed := causes[outcome]; failed {
				assert.Equal(t, cause, log.Cause("src/shop.py"), name)
				assert.True(t, log.FailsLike(log), name)
				assert.Equal(t, cause == Assertion, log.FailsLike(recorded(t, runner+".asserted")), name)
			} else {
				assert.Equal(t, outcome == "passed", log.RanTests(), name)
				assert.Equal(t, outcome == "none", log.RanNoTest(), name)
			}
			if outcome == "asserted" || outcome == "crashed" {
				assert.Contains(t, log.Failing(), failing[runner], name)
			} else {
				assert.Empty(t, log.Failing(), name)
			}
		}
	}
}

func TestAnErrorFromAHelperIsAnAssertion(t *testing.T) {
	for _, name := range []string{"unittest.crashed", "pytest.crashed", "pytest-q.crashed"} {
		assert.Equal(t, Assertion, recorded(t, name).Cause("other.py"), name)
	}
}

func TestOtherOutput(t *testing.T) {
	assert.Equal(t, Unknown, Log("wrong greeting\n").Cause())
	assert.False(t, Log("wrong greeting\n").RanNoTest())
	assert.Equal(t, NoCommand, Log("make: *** No rule to make target 'test'.  Stop.\n").Cause())
	assert.True(t, Log("s\nRan 1 test in 0.000s\n\nOK (skipped=1)\n").RanNoTest())
	assert.False(t, Log("?   \ta\t[no test files]\nok  \tb\t(cached)\n").RanNoTest())

	gradle := Log("ShopTest > givesAPrice() FAILED\n    org.opentest4j.AssertionFailedError at ShopTest.java:9\n")
	assert.Equal(t, Assertion, gradle.Cause())
	assert.Equal(t, []string{"ShopTest > givesAPrice()"}, gradle.Failing())
}

func TestTheSameFailureElsewhereAndLater(t *testing.T) {
	earlier := recorded(t, "unittest.asserted")
	moved := strings.NewReplacer("/shop/", "/ada/copy/", "line 5", "line 9", "0.001s", "1.5s").Replace(string(earlier))
	assert.True(t, Log(moved).FailsLike(earlier))
	assert.False(t, Log(strings.ReplaceAll(moved, "test_price", "test_tax")).FailsLike(earlier))
	assert.False(t, Log(strings.ReplaceAll(moved, "2 != 1", "3 != 1")).FailsLike(earlier))
	assert.True(t, Log("/a/b/run: 1 failed in 2s").FailsLike("/c/run: 1 failed in 3s"))
	assert.False(t, Log("wrong greeting").FailsLike("sh: cannot open test.sh"))
}
