package engine

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"strings"

	"prism/beads"
	"prism/internal/config"
	"prism/internal/fault"
	"prism/internal/git"
	"prism/internal/process"
)

// The first git whose commit takes --trailer.
const minGit = "2.32"

// Level is how much a diagnosis matters.
type Level string

// The levels.
const (
	Fine    Level = "ok"
	Advised Level = "note"
	Broken  Level = "FAIL"
)

// Diagnosis is the state of one thing that Prism depends on.
type Diagnosis struct {
	Subject string `json:"subject"`
	Level   Level  `json:"level"`
	Detail  string `json:"detail"`
	Remedy  string `json:"remedy,omitempty"`
}

func diagnosis(subject, detail string, err error) Diagnosis {
	if err == nil {
		return Diagnosis{Subject: subject, Level: Fine, Detail: detail}
	}
	d := Diagnosis{Subject: subject, Level: Broken, Detail: err.Error()}
	if failure, is := errors.AsType[*fault.Failure](err); is && failure.Remedy != "prism doctor" {
		d.Remedy = failure.Remedy
	} else if refusal, is := errors.AsType[*fault.Refusal](err); is {
		d.Remedy = refusal.Remedy
		for _, problem := range refusal.Problems {
			d.Detail += "; " + strings.TrimSpace(problem.Path+" "+problem.Message)
		}
	}
	return d
}

func diagnoseChecks(checks []string) Diagnosis {
	if err := config.Checks.Admit(checks); err != nil {
		return Diagnosis{"checks", Advised, err.Error(), `prism config checks "COMMAND"`}
	}
	return diagnosis("checks", strings.Join(checks, "; "), nil)
}

// Diagnose checks the tools, and the project around a folder.
func Diagnose(ctx context.Context, dir string) []Diagnosis {
	gitVersion, err := git.Version(ctx)
	parts := strings.Split(gitVersion+".", ".")
	if err == nil && version.Compare("go"+parts[0]+"."+parts[1], "go"+minGit) < 0 {
		err = fmt.Errorf("git %s is older than %s", gitVersion, minGit)
	}
	if err != nil {
		err = &fault.Failure{Err: err, Remedy: "install git " + minGit + " or later"}
	}
	found := []Diagnosis{diagnosis("git", gitVersion, err)}
	bash := process.Bash(ctx, "")
	found = append(found, diagnosis("bash", bash.Path, bash.Err))

	bdVersion := ""
	binary, bdErr := beads.Binary()
	if bdErr == nil {
		bdVersion, bdErr = beads.Version(ctx, binary)
	}
	found = append(found, diagnosis("bd", bdVersion+", "+binary, bdErr))

	e, err := Open(dir)
	if err != nil {
		return append(found, diagnosis("project", "", err))
	}
	found = append(found, diagnosis("project", e.Project, nil))
	for _, sentence := range e.Config.Ignored {
		found = append(found, Diagnosis{"settings", Advised, sentence, "take it out of that file"})
	}
	if e.Store == nil {
		found = append(found, Diagnosis{"store", Advised, "there is none yet", "prism init"})
	} else if bdErr == nil {
		issues, err := e.Store.All(ctx)
		found = append(found, diagnosis("store", fmt.Sprintf("%d issues", len(issues)), err))
	}
	found = append(found, e.diagnoseMemory(ctx))
	if checks := e.Config.List(config.Checks); len(checks) == 0 {
		found = append(found, Diagnosis{"checks", Advised, "the project has no check", `prism config checks "COMMAND"`})
	} else {
		found = append(found, diagnoseChecks(checks))
	}
	if e.Repo.Config(ctx, "user.email") == "" {
		found = append(found, Diagnosis{"commits", Advised, "git has no user.email, so it may refuse to commit",
			"git config --global user.email ADDRESS"})
	}
	return found
}
