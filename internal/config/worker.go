package config

// The settings of workers. All are the user's: a repository must not choose what runs, or with which rights.
var (
	Worker = Key{Name: "worker", Scope: User,
		Help: "The worker to use, such as claude, codex:MODEL or exec:COMMAND. If unset, the first that is installed."}
	Roles = Key{Name: "roles", Scope: User, List: true, Pairs: true,
		Help: "Workers for single roles, each as ROLE=WORKER."}
	WorkerTimeout = Key{Name: "worker_timeout", Scope: User, Default: []string{"30m"},
		Help: "How long a worker may take over one step."}
	WorkerCommands = Key{Name: "worker_commands", Scope: User, List: true,
		Help: "Commands that an implementer may run with any arguments, besides the approved checks."}
	WorkerBypass = Key{Name: "worker_bypass", Scope: User, Choices: []string{"on", "off"}, Default: []string{"off"},
		Help: "Whether an implementer under cursor, grok or callee has every request allowed."}
	CalleeProvider = Key{Name: "callee_provider", Scope: User,
		Choices: []string{"claude", "codex", "copilot", "opencode", "cursor", "grok"},
		Help:    "The provider of Callee's roles. If unset, the first that is installed."}
	CalleeModel = Key{Name: "callee_model", Scope: User,
		Help: "The model of Callee's roles. If unset, the provider's own choice."}
)
