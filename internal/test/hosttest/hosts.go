package hosttest

import (
	"fmt"
	"strings"

	"prism/internal/test/modeltest"
)

// Host says how to run one real CLI against the scripted model.
type Host struct {
	// Name is the host's command.
	Name string

	// program is the native binary under node_modules, with %s for the architecture.
	program string
	// connect points the host at the session's model.
	connect func(s *Session)
	// headless and resume precede the prompt of a run that may edit and run commands; interactive opens the screen.
	headless, resume, interactive []string
	shell                         func(command string) modeltest.Step
	write                         func(path, content string) modeltest.Step
}

// All lists the hosts that can run here.
var All = []*Host{Claude, Codex, Copilot, OpenCode}

// Claude is Claude Code.
var Claude = &Host{
	Name:    "claude",
	program: "@anthropic-ai/claude-code-linux-%s/claude",
	connect: func(s *Session) {
		s.Env = append(s.Env, "ANTHROPIC_BASE_URL="+s.Model.URL, "ANTHROPIC_API_KEY=dummy",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
		s.WriteHome(".claude.json", modeltest.JSON(modeltest.Object{
			"hasCompletedOnboarding": true,
			"customApiKeyResponses":  modeltest.Object{"approved": []string{"dummy"}},
			"projects":               modeltest.Object{s.Dir: modeltest.Object{"hasTrustDialogAccepted": true}},
		}))
	},
	headless:    []string{"--allowedTools=Bash", "--permission-mode=acceptEdits", "-p"},
	resume:      []string{"--allowedTools=Bash", "--permission-mode=acceptEdits", "--continue", "-p"},
	interactive: []string{"--permission-mode=acceptEdits"},
	shell: func(command string) modeltest.Step {
		return modeltest.Use("Bash", modeltest.Object{"command": command})
	},
	write: func(path, content string) modeltest.Step {
		return modeltest.Use("Write", modeltest.Object{"file_path": path, "content": content})
	},
}

// Codex is the Codex CLI. Its commands run in its own sandbox, where .git is read-only.
var Codex = &Host{
	Name:    "codex",
	program: "@openai/codex-linux-%s/vendor/*/bin/codex",
	connect: func(s *Session) {
		s.Env = append(s.Env, "MOCK_KEY=dummy")
		s.WriteHome(".codex/config.toml", fmt.Sprintf(codexConfig, s.Model.URL+"/v1", s.Dir))
	},
	headless:    []string{"exec", "--dangerously-bypass-hook-trust"},
	resume:      []string{"exec", "--dangerously-bypass-hook-trust", "resume", "--last"},
	interactive: []string{"--no-daemon"},
	shell: func(command string) modeltest.Step {
		return modeltest.Use("exec_command", modeltest.Object{"cmd": command, "login": false, "yield_time_ms": 30_000})
	},
	write: func(path, content string) modeltest.Step {
		added := strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+")
		patch := "*** Begin Patch\n*** Add File: " + path + "\n+" + added + "\n*** End Patch\n"
		return modeltest.Answer(modeltest.Reply{Tool: "apply_patch", Input: patch, Freeform: true})
	},
}

const codexConfig = `model = "gpt-5.5"
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false

[analytics]
enabled = false

[notice.model_migrations]
"gpt-5.5" = "gpt-6-sol"

[model_providers.mock]
name = "mock"
base_url = %q
env_key = "MOCK_KEY"
wire_api = "responses"

[projects.%q]
trust_level = "trusted"
`

// Copilot is the GitHub Copilot CLI.
var Copilot = &Host{
	Name:    "copilot",
	program: "@github/copilot-linux-%s/copilot",
	connect: func(s *Session) {
		s.Env = append(s.Env, "COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL="+s.Model.URL+"/v1",
			"COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_MODEL=mock")
	},
	headless:    []string{"--allow-all-tools", "--no-ask-user", "-p"},
	resume:      []string{"--allow-all-tools", "--no-ask-user", "--continue", "-p"},
	interactive: []string{"--allow-all-tools"},
	shell: func(command string) modeltest.Step {
		return modeltest.Use("bash", modeltest.Object{"command": command, "description": "Run", "initial_wait": 60})
	},
	write: func(path, content string) modeltest.Step {
		return modeltest.Use("create", modeltest.Object{"path": path, "file_text": content})
	},
}

// OpenCode is OpenCode.
var OpenCode = &Host{
	Name:    "opencode",
	program: "opencode-linux-%s/bin/opencode",
	connect: func(s *Session) {
		provider := modeltest.Object{
			"npm":     "@ai-sdk/openai-compatible",
			"options": modeltest.Object{"baseURL": s.Model.URL + "/v1", "apiKey": "dummy"},
			"models":  modeltest.Object{"m": modeltest.Object{}},
		}
		s.Env = append(s.Env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "npm_config_offline=true",
			"OPENCODE_CONFIG_CONTENT="+modeltest.JSON(modeltest.Object{
				"model": "mock/m", "provider": modeltest.Object{"mock": provider},
			}))
	},
	headless: []string{"run"},
	resume:   []string{"run", "--continue"},
	shell: func(command string) modeltest.Step {
		return modeltest.Use("bash", modeltest.Object{"command": command, "description": "Run"})
	},
	write: func(path, content string) modeltest.Step {
		return modeltest.Use("write", modeltest.Object{"filePath": path, "content": content})
	},
}
