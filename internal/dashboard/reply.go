package dashboard

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/typed"
)

// endpoint gives the value that a request is answered with.
type endpoint[T any] func(*http.Request) (T, error)

// answer sends a value, or an error in the form that the command line's --json has.
func answer[T any](get endpoint[T]) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, err := get(r)
		if err == nil {
			send(w, http.StatusOK, value)
			return
		}
		report, status := fault.Explain(err), http.StatusInternalServerError
		switch {
		case report.Code == fault.HumanRequired:
			status = http.StatusForbidden
		case report.Code == fault.UnknownItem, report.Code == fault.UnknownEngram:
			status = http.StatusNotFound
		case report.Code == fault.Usage:
			status = http.StatusBadRequest
		case errors.Is(err, report): // a rule's refusal
			status = http.StatusConflict
		}
		send(w, status, map[string]*fault.Refusal{"error": report})
	}
}

// answerChange is answer for a change. Only a person makes one, and closing the page does not interrupt it.
func answerChange[T any](change endpoint[T]) http.HandlerFunc {
	return answer(func(r *http.Request) (value T, err error) {
		if err := ReadOnly(); err != nil {
			return value, err
		}
		return change(r.WithContext(context.WithoutCancel(r.Context())))
	})
}

// ReadOnly says why this process's dashboard can change nothing, or is nil.
func ReadOnly() error { return engine.RequirePerson("prism dashboard") }

// send cannot fail in a way that anybody could be told of: the values hold nothing that JSON lacks.
func send[T any](w http.ResponseWriter, status int, value T) {
	var tree any
	data, _ := json.Marshal(value)
	_ = json.Unmarshal(data, &tree)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(harmless(tree))
}

// harmless spells out hidden characters in every text, as the terminal does: they could reorder a command at the gate.
func harmless(value any) any {
	switch value := value.(type) {
	case string:
		return prose.Harmless(value)
	case []any:
		for i, element := range value {
			value[i] = harmless(element)
		}
	case map[string]any:
		clean := make(map[string]any, len(value))
		for key, field := range value {
			clean[prose.Harmless(key)] = harmless(field)
		}
		return clean
	}
	return value
}

// wordsField reads a person's words from a request's JSON object.
func wordsField(r *http.Request, name string) (string, error) {
	const longestEscape = int64(len(`\u0000`))
	var body map[string]string
	if err := json.NewDecoder(http.MaxBytesReader(nil, r.Body, longestEscape*typed.MaxWords)).Decode(&body); err != nil {
		return "", fault.Misuse("the request is not a JSON object of short texts: "+err.Error(),
			"shorten the "+name+", or reload the page")
	}
	return typed.Words(name, []byte(body[name]))
}
