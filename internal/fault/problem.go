package fault

import "fmt"

// Problem is one of the reasons for a refusal.
type Problem struct {
	Path    string `json:"path"`
	Message string `json:"message"`
}

func (p Problem) String() string {
	if p.Path == "" {
		return p.Message
	}
	return p.Path + ": " + p.Message
}

// Problems collects everything that is wrong, so that one refusal can list it all.
type Problems []Problem

// Add notes a problem whose message is formatted.
func (p *Problems) Add(path, format string, args ...any) {
	*p = append(*p, Problem{Path: path, Message: fmt.Sprintf(format, args...)})
}

// Merge adds those of more problems that are about a path of which nothing has been said yet.
func (p *Problems) Merge(more Problems) {
	covered := make(map[string]bool, len(*p))
	for _, problem := range *p {
		covered[problem.Path] = true
	}
	for _, problem := range more {
		if !covered[problem.Path] {
			*p = append(*p, problem)
		}
	}
}
