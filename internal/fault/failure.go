package fault

import (
	"errors"
	"fmt"
	"strings"
)

// Failure is an error of the machinery (bd, git, the disk) for which there is a known remedy.
type Failure struct {
	Err    error
	Remedy string
}

func (f *Failure) Error() string { return f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }

// Explain gives any error the form of a refusal, with the best remedy that is known.
func Explain(err error) *Refusal {
	if refusal, is := errors.AsType[*Refusal](err); is {
		return refusal
	}
	report := &Refusal{Code: "failed", Message: err.Error(), Remedy: "prism doctor"}
	if failure, is := errors.AsType[*Failure](err); is {
		report.Remedy = failure.Remedy
	}
	// bd and git tell of a full disk only in words.
	said := strings.ToLower(err.Error())
	if strings.Contains(said, "no space left") || strings.Contains(said, "out of diskspace") {
		report.Remedy = "free some disk space, then run the command again"
	}
	return report
}

// Fail makes a Failure whose error is formatted.
func Fail(remedy, format string, args ...any) error {
	return &Failure{Err: fmt.Errorf(format, args...), Remedy: remedy}
}
