package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"text/template"
)

// parse knows those of Callee's template functions that the pack uses.
func parse(text string) (*template.Template, error) {
	return template.New("").Option("missingkey=zero").Funcs(template.FuncMap{
		"regexFind":  func(pattern, text string) string { return regexp.MustCompile(pattern).FindString(text) },
		"trimPrefix": func(prefix, text string) string { return strings.TrimPrefix(text, prefix) },
		"int":        func(number float64) int { return int(number) },
		"fail":       func(message string) (string, error) { return "", errors.New(message) },
		"mustFromJson": func(text string) (value any, err error) {
			err = json.Unmarshal([]byte(text), &value)
			return value, err
		},
	}).Parse(text)
}

type run struct {
	prompt   string
	state    map[string]map[string]any
	terminal *os.File
}

func (r *run) render(text, input string) (string, error) {
	data := struct {
		Prompt, Input string
		State         map[string]any
	}{Prompt: r.prompt, Input: input}
	state, _ := json.Marshal(r.state)
	parsed, err := parse(text)
	if err = errors.Join(err, json.Unmarshal(state, &data.State)); err != nil {
		return "", err
	}
	var out strings.Builder
	err = parsed.Execute(&out, data)
	return out.String(), err
}

func (r *run) keep(group, id string, value any) {
	if r.state[group] == nil {
		r.state[group] = map[string]any{}
	}
	r.state[group][id] = value
}

func (r *run) visit(n *node, input string) (string, error) {
	fmt.Fprintf(os.Stderr, "\x1b[32mINF\x1b[0m running agent id=%s kind=%s\n", n.ID, n.Kind)
	body, err := r.render(n.spec.body, input)
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(body) == "" {
		return "", fmt.Errorf("agent %q rendered a blank body", n.ID)
	}
	artifact := body
	switch n.Kind {
	case "Role":
		artifact, err = role(n, body)
	case "Script":
		artifact, err = r.script(n, input, body)
	case "Human":
		artifact, err = r.human(body)
	case "Router":
		artifact, err = r.route(n, input, body)
	default:
		for _, child := range slices.Repeat(n.Children, max(1, n.spec.MaxIterations)) {
			if artifact, err = r.visit(child, artifact); err != nil {
				return "", err
			}
		}
		if n.Kind == "Loop" && n.spec.OnExhausted != "complete" {
			err = fmt.Errorf("loop %q is exhausted", n.ID)
		}
	}
	if err == nil && n.spec.Output != "" {
		artifact, err = r.render(n.spec.Output, input)
	}
	r.keep("outputs", n.ID, artifact)
	return artifact, err
}

func (r *run) route(n *node, input, body string) (string, error) {
	key, err := r.render(n.spec.Route, input)
	if err != nil {
		return "", err
	}
	key = strings.TrimSpace(key)
	chosen := slices.IndexFunc(n.Children, func(child *node) bool { return key != "" && child.Route == key })
	if chosen < 0 {
		chosen = slices.IndexFunc(n.Children, func(child *node) bool { return child.Default })
	}
	if chosen < 0 {
		return "", fmt.Errorf("router %q route %q did not match any child", n.ID, key)
	}
	return r.visit(n.Children[chosen], body)
}

func shell(line string, env ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), "sh", "-c", line)
	cmd.Env = append(os.Environ(), env...)
	return cmd
}

func role(n *node, prompt string) (string, error) {
	cmd := shell(os.Getenv("DOUBLE_ROLE"),
		"ROLE="+n.ID, "PROVIDER="+n.spec.Provider.Type,
		"MODEL="+n.spec.Provider.Model, "PERMISSIONS="+n.spec.Permissions.Mode)
	cmd.Stdin, cmd.Stderr = strings.NewReader(prompt), os.Stderr
	output, err := cmd.Output()
	reply, record, _ := strings.Cut(strings.TrimSpace(string(output)), "\n\ncallee.control.v1.")
	switch {
	case err != nil:
		return "", fmt.Errorf("agent %q: provider: %w", n.ID, err)
	case reply == "" || record != "" && record != "return":
		return "", fmt.Errorf("agent %q failed: %s", n.ID, reply)
	default:
		return reply, nil
	}
}

func (r *run) script(n *node, input, body string) (string, error) {
	cmd := shell(body)
	for name, text := range n.spec.Env {
		value, err := r.render(text, input)
		if err != nil {
			return "", err
		}
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && (n.spec.OnNonZero != "continue" || cmd.ProcessState == nil) {
		return "", fmt.Errorf("agent %q failed: %w", n.ID, err)
	}
	code := cmd.ProcessState.ExitCode()
	r.keep("scripts", n.ID, map[string]any{"exitCode": code, "stdout": stdout.String(), "stderr": stderr.String()})
	return fmt.Sprint("exitCode=", code), nil
}

func (r *run) human(body string) (string, error) {
	fmt.Fprintln(r.terminal, body)
	for lines := bufio.NewScanner(r.terminal); lines.Scan(); {
		if strings.TrimSpace(lines.Text()) != "" {
			return lines.Text(), nil
		}
	}
	return "", errors.New("the terminal closed")
}
