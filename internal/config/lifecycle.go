package config

import (
	"strings"

	"prism/internal/check/script"
)

// The lifecycle's settings.
var (
	Checks = Key{Name: "checks", Scope: Project, List: true, Usable: script.Validate,
		Help: "Commands that every new plan runs at its end, unless it skips one with a reason."}
	Setup = Key{Name: "setup", Scope: Project, List: true,
		Help: "Commands that prepare a new copy of the project. A plan's gate shows them."}
	Commit = Key{Name: "commit", Scope: Project, Choices: []string{"auto", "never"}, Default: []string{"auto"},
		Help: "Whether Prism commits a verified Story."}
	Approval = Key{Name: "approval", Scope: Project, Choices: []string{"any", "signed"}, Default: []string{"any"},
		Audited: true, Help: "Which approvals count. With signed, each Story also commits a receipt."}
	Exempt = Key{Name: "exempt", Scope: Project, List: true, Audited: true,
		Help: "Globs of paths that prism audit lets change without a receipt."}
	Proof = Key{Name: "proof", Scope: Project, Choices: []string{"on", "strict", "off"}, Default: []string{"on"},
		Help: "Whether checks are tested on scratch copies. With strict, a Task must be proven, or its plan say why not."}
	ProofTime = Key{Name: "proof_time", Scope: Project, Default: []string{"30s"}, Valid: duration,
		Help: "For how long faults are planted in a Task's change."}
	ProofEnv = Key{Name: "proof_env", Scope: Project, Choices: []string{"off", "on"}, Default: []string{"off"},
		Help: "Whether code with a planted fault may run with your .env files."}
	Tests = Key{Name: "tests", Scope: Project, List: true,
		Help: "Globs that tell test files from code.",
		Default: strings.Fields(`*_test.* test_*.* conftest.py *.test.* *.spec.* *_spec.rb *Test.java *Tests.java
			**/test/** **/tests/** **/testdata/** **/__tests__/** **/__snapshots__/**`)}
	Assent = Key{Name: "assent", Scope: User, List: true,
		Help: "More words that mean \"approve\" in a chat."}
	BdTimeout = Key{Name: "bd_timeout", Scope: User, Default: []string{"1m"}, Valid: duration,
		Help: "How long one call of bd may take."}
)
