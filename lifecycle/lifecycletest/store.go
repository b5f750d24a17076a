package lifecycletest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"prism/lifecycle/record"
)

// Store stands in for Beads, and a contract test holds it to the real one.
// Its issues are never changed in place, so a shallow copy is a clone.
type Store map[string]record.Issue

// All lists the issues by ID.
func (s Store) All() []record.Issue {
	return slices.SortedFunc(maps.Values(s), func(a, b record.Issue) int { return strings.Compare(a.ID, b.ID) })
}

// Apply makes all of a write, or none.
func (s Store) Apply(write record.Write) error {
	draft, edges := maps.Clone(s), write.Edges
	var err error
	if write.Update != nil {
		err = draft.update(*write.Update)
	}
	for _, id := range write.Close {
		err = errors.Join(err, draft.update(record.Update{ID: id, Status: new(record.StatusClosed)}))
	}
	for _, issue := range write.Create {
		if _, taken := draft[issue.ID]; taken {
			return errors.New(issue.ID + " already exists")
		}
		for _, id := range issue.WaitsFor {
			edges = append(edges, record.Edge{From: issue.ID, To: id})
		}
		issue.WaitsFor = nil
		draft[issue.ID] = issue
	}
	for _, edge := range edges {
		err = errors.Join(err, draft.link(edge))
	}
	if err == nil {
		maps.Copy(s, draft)
	}
	return err
}

func edited(list, add, remove []string) []string {
	all := slices.DeleteFunc(slices.Concat(list, add), func(each string) bool { return slices.Contains(remove, each) })
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

func (s Store) update(update record.Update) error {
	issue, known := s[update.ID]
	if !known {
		return errors.New("no issue " + update.ID)
	}
	for field, value := range map[*string]*string{
		&issue.Title: update.Title, &issue.Description: update.Description, &issue.Acceptance: update.Acceptance,
		&issue.Design: update.Design, &issue.Status: update.Status,
	} {
		if value != nil {
			*field = *value
		}
	}
	if issue.Labels = edited(issue.Labels, update.AddLabels, update.RemoveLabels); update.State != nil {
		issue.State = update.State
	}
	s[issue.ID] = issue
	return nil
}

func (s Store) link(edge record.Edge) error {
	from, to := s[edge.From], s[edge.To]
	switch {
	case from.ID == "" || to.ID == "":
		return fmt.Errorf("no issue for %v", edge)
	case edge.Remove:
		from.WaitsFor = edited(from.WaitsFor, nil, []string{to.ID})
	case s.reaches(to.ID, from.ID):
		return fmt.Errorf("%v would create a cycle", edge)
	default:
		from.WaitsFor = edited(from.WaitsFor, []string{to.ID}, nil)
	}
	s[from.ID] = from
	return nil
}

func (s Store) reaches(from, to string) bool {
	return from == to || slices.ContainsFunc(s[from].WaitsFor, func(next string) bool { return s.reaches(next, to) })
}

// Run carries out those of bd's commands that a person types in tests, and that remedies print.
func (s Store) Run(args ...string) error {
	issue := s[args[1]]
	switch args[0] {
	case "dep":
		return s.link(record.Edge{From: args[2], To: args[3], Remove: args[1] == "remove"})
	case "create": // TITLE --id ID --type TYPE
		created := record.Issue{ID: args[3], Title: args[1], Type: args[5], Status: record.StatusOpen, Priority: 2}
		return s.Apply(record.Write{Create: []record.Issue{created}})
	case "delete":
		for id := range s {
			_ = s.link(record.Edge{From: id, To: issue.ID, Remove: true})
		}
		delete(s, issue.ID)
		return nil
	}
	fields := map[string]*string{
		"--title": &issue.Title, "--description": &issue.Description, "--acceptance": &issue.Acceptance,
		"--design": &issue.Design, "--status": &issue.Status, "--type": &issue.Type, "--parent": &issue.ParentID,
	}
	switch {
	case args[0] != "update" || issue.ID == "":
		return fmt.Errorf("bd %q fails", args)
	case args[2] == "--add-label":
		issue.Labels = edited(issue.Labels, strings.Split(args[3], ","), nil)
	case args[2] == "--remove-label":
		issue.Labels = edited(issue.Labels, nil, strings.Split(args[3], ","))
	case args[2] == "--unset-metadata":
		issue.State = nil
	case args[2] == "--metadata": // only Prism's key
		issue.State = []byte(args[3])
	default:
		*fields[args[2]] = args[3]
	}
	s[issue.ID] = issue
	return nil
}
