package runner

import (
	"fmt"
	"slices"
	"strings"

	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/typed"
	"prism/internal/worker"
)

// RoleWorkers holds the worker of each role.
type RoleWorkers map[string]*worker.Named

// AssignRoles opens every role's worker, so that a missing one shows before any work is done. Each of the
// assignments is ROLE=WORKER, and a later one wins. The other roles get the fallback.
func AssignRoles(pool worker.Pool, fallback string, assignments []string) (RoleWorkers, error) {
	roles, specs := engine.Catalog.Roles(), map[string]string{}
	for _, role := range roles {
		specs[role] = fallback
	}
	for _, assignment := range assignments {
		role, spec, _ := strings.Cut(assignment, "=")
		if role = typed.Key(role); !slices.Contains(roles, role) || strings.TrimSpace(spec) == "" {
			return nil, &fault.Refusal{
				Code: fault.InvalidConfig, Remedy: "correct it in --role or in `prism config roles`, as in reviewer=codex",
				Message: fmt.Sprintf("%q is not ROLE=WORKER; the roles are %s", assignment, strings.Join(roles, ", ")),
			}
		}
		specs[role] = spec
	}
	workers := RoleWorkers{}
	for _, role := range roles {
		var err error
		if workers[role], err = pool.Open(specs[role]); err != nil {
			return nil, err
		}
	}
	return workers, nil
}

// Pricing names the workers that report what they cost, and those that do not.
func (w RoleWorkers) Pricing() (priced, unpriced []string) {
	for _, named := range w {
		names := &unpriced
		if named.Kind.Priced {
			names = &priced
		}
		if !slices.Contains(*names, named.Name) {
			*names = append(*names, named.Name)
			slices.Sort(*names)
		}
	}
	return priced, unpriced
}

// showsCriteria reports whether gates lead with the acceptance criteria, as they do under Callee.
func (w RoleWorkers) showsCriteria() bool {
	for _, named := range w {
		if named.Kind.Name == worker.Callee {
			return true
		}
	}
	return false
}
