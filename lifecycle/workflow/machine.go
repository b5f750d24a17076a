package workflow

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/looplab/fsm"
)

var errGuard = errors.New("the rule's guard does not hold")

// Fire puts an event to the machine at a step, and reports whether a rule took it.
// Only then has effect been called, once, with that rule.
//
// looplab/fsm allows one destination for each event and source. So each rule is an event of its own there,
// and the machine is offered those of the trigger in order, until it leaves neither source nor guard wanting.
func (t *Table) Fire(from StepName, event Event, subject Subject, effect func(Rule)) bool {
	var offers fsm.Events
	rules := map[string]*Rule{}
	for i := range t.Rules {
		if rule := &t.Rules[i]; rule.On == event.On {
			offer := fsm.EventDesc{Name: strconv.Itoa(i), Dst: string(cmp.Or(rule.To, from))}
			for _, source := range rule.From {
				offer.Src = append(offer.Src, string(source))
			}
			offers, rules[offer.Name] = append(offers, offer), rule
		}
	}
	taken := false
	// A machine is made for each event: one that is kept can be left in mid-transition.
	machine := fsm.NewFSM(string(from), offers, fsm.Callbacks{
		"before_event": func(_ context.Context, offer *fsm.Event) {
			if guard := rules[offer.Event].Guard; guard.Holds != nil && !guard.Holds(subject, event) {
				offer.Cancel(errGuard)
			}
		},
		"after_event": func(_ context.Context, offer *fsm.Event) {
			taken = true
			effect(*rules[offer.Event])
		},
	})
	for i := 0; i < len(offers) && !taken; i++ {
		_ = machine.Event(context.Background(), offers[i].Name) // a rule that stays is an error to fsm too
	}
	return taken
}
