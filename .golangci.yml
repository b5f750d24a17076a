version: "2"

linters:
  default: standard
  enable:
    - containedctx
    - depguard
    - errorlint
    - gocritic
    - lll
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
    lll: {line-length: 120, tab-width: 1}
    # Imports run one way: approval ← lifecycle ← story ← epic, then the edges, then the engine, then its callers.
    depguard:
      rules:
        approval-stands-alone:
          files: ["**/approval/*.go", "!$test"]
          deny:
            - {pkg: prism/, desc: approval imports nothing of ours}
        deciding-is-pure:
          files:
            - "**/{lifecycle,story,epic}/*.go"
            - "**/lifecycle/*/*.go"
            - "**/internal/{check/script,dag,fault,lists,markdown,prose,typed}/*.go"
            - "!$test"
          list-mode: lax
          allow:
            - prism/approval
            - prism/lifecycle
            - prism/story
            - prism/internal/check/script
            - prism/internal/dag
            - prism/internal/fault
            - prism/internal/lists
            - prism/internal/markdown
            - prism/internal/prose
            - prism/internal/secret
            - prism/internal/typed
          deny:
            - {pkg: prism/, desc: deciding depends on no edge}
            - {pkg: os, desc: deciding does no I/O}
            - {pkg: net, desc: deciding does no I/O}
            - {pkg: syscall, desc: deciding does no I/O}
            - {pkg: database/, desc: deciding does no I/O}

        # Within it: workflow ← record ← change, blocker, item, artifact ← view ← brief, report ← lifecycle.
        workflow:
          files: ["**/lifecycle/{workflow,remedy}/*.go", "!$test"]
          deny: &higher-layers
            - {pkg: prism/lifecycle, desc: "that is a higher layer: see docs/architecture.md"}
            - {pkg: prism/story, desc: the tables stand on the core}
        record:
          files: ["**/lifecycle/record/*.go", "!$test"]
          list-mode: lax
          allow: [prism/lifecycle/workflow]
          deny: *higher-layers
        beneath-views:
          files: ["**/lifecycle/{change,blocker,item,artifact,outside}/*.go", "!$test"]
          list-mode: lax
          allow: [prism/lifecycle/workflow, prism/lifecycle/record, prism/lifecycle/remedy, prism/lifecycle/change, prism/lifecycle/blocker, prism/lifecycle/item]
          deny: *higher-layers
        view:
          files: ["**/lifecycle/view/*.go", "!$test"]
          list-mode: lax
          allow: [prism/lifecycle/workflow, prism/lifecycle/record, prism/lifecycle/remedy, prism/lifecycle/change, prism/lifecycle/blocker, prism/lifecycle/item, prism/lifecycle/artifact]
          deny: *higher-layers
        words-come-from-views: # and so never from an item
          files: ["**/lifecycle/{brief,report}/*.go", "!$test"]
          list-mode: lax
          allow: [prism/lifecycle/workflow, prism/lifecycle/record, prism/lifecycle/remedy, prism/lifecycle/change, prism/lifecycle/blocker, prism/lifecycle/view]
          deny: *higher-layers

        edges-know-no-engine:
          files:
            - "**/beads/*.go"
            - "**/internal/{check,config,confined,copy,git,guard,host,local,memory,process,proof,secret,signing,skills,worker}/**"
            - "!$test"
          deny:
            - {pkg: prism/internal/engine, desc: the engine calls the edges}
            - {pkg: prism/internal/cli, desc: the command line calls the engine}
        only-the-engine-writes:
          files: ["!**/internal/engine/*.go", "!$test"]
          deny:
            - {pkg: prism/beads, desc: go through the engine}
        few-run-programs:
          files: ["!**/beads/*.go", "!**/internal/{check,git,proof,process,worker,test,release}/**", "!**/plugins/install.go", "!$test"]
          deny:
            - {pkg: os/exec, desc: "bd runs in beads, git in internal/git, and other commands through process"}
  exclusions:
    rules:
      - {linters: [errcheck], source: 'defer .*\.Close\(\)'}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [prism]
