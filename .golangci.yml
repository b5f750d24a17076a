version: "2"

linters:
  default: standard
  enable:
    - containedctx
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      exclude-functions: [os.RemoveAll, os.Remove, fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    # Imports run one way: approval ← lifecycle ← story ← epic, then the edges, then the engine, then its callers.
    depguard:
      rules:
        approval-stands-alone:
          files: ["**/approval/*.go", "!$test"]
          deny:
            - {pkg: prism/, desc: approval imports nothing of ours}
        deciding-is-pure:
          files: ["**/lifecycle/*.go", "**/story/*.go", "**/epic/*.go", "!$test"]
          list-mode: lax
          allow: [prism/approval, prism/lifecycle, prism/story, prism/internal/typed, prism/internal/prose, prism/internal/lists, prism/internal/fault, prism/internal/check/script]
          deny:
            - {pkg: prism/, desc: deciding depends on no edge}
            - {pkg: os, desc: deciding does no I/O}
            - {pkg: net, desc: deciding does no I/O}
        edges-know-no-engine:
          files: ["**/beads/*.go", "**/internal/{git,proof,config,local,process,typed,host,guard,secret}/*.go", "**/internal/memory/**", "!$test"]
          deny:
            - {pkg: prism/internal/engine, desc: the engine calls the edges}
            - {pkg: prism/internal/cli, desc: the command line calls the engine}
        only-the-engine-writes:
          files: ["!**/internal/engine/*.go", "!$test"]
          deny:
            - {pkg: prism/beads, desc: go through the engine}
        few-run-programs:
          files: ["!**/beads/*.go", "!**/internal/{worktree,proof,process,worker,test,release}/**", "!**/plugins/install.go", "!$test"]
          deny:
            - {pkg: os/exec, desc: "bd runs in beads, git in git, and other commands through process"}
  exclusions:
    rules:
      - {linters: [errcheck], source: 'defer .*\.Close\(\)'}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [prism]
