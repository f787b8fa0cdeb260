version: "2"

run:
  build-tags: [e2e, realaws]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - lll
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign

  settings:
    lll: {line-length: 140, tab-width: 4}

    nolintlint:
      require-explanation: true
      require-specific: true

    # Which folder may import which.
    depguard:
      rules:
        apis:
          list-mode: lax
          files: ["**/apis/**", "!$test"]
          deny:
            - {pkg: github.com/aws, desc: the API types do not depend on the SDK}
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: the API types depend on nothing in pkg}
        plugin:
          list-mode: lax
          files: ["**/pkg/plugin/**", "!$test"]
          allow:
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: "imports point down the floor plan in docs/architecture.md"}
        controller:
          list-mode: lax
          files: ["**/pkg/controller/**", "!$test"]
          allow:
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: "imports point down the floor plan in docs/architecture.md"}
        group:
          list-mode: lax
          files: ["**/pkg/group/**", "!$test"]
          allow:
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: "imports point down the floor plan in docs/architecture.md"}
            - {pkg: sigs.k8s.io/controller-runtime, desc: a kind has no Kubernetes client}
            - {pkg: k8s.io/client-go, desc: a kind has no Kubernetes client}
        template:
          list-mode: lax
          files: ["**/pkg/template/**", "!$test"]
          allow:
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: "imports point down the floor plan in docs/architecture.md"}
            - {pkg: sigs.k8s.io/controller-runtime, desc: a kind has no Kubernetes client}
            - {pkg: k8s.io/client-go, desc: a kind has no Kubernetes client}
        rollout:
          list-mode: lax
          files: ["**/pkg/rollout/**", "!$test"]
          allow:
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes$
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/digest
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: "imports point down the floor plan in docs/architecture.md"}
            - {pkg: sigs.k8s.io/controller-runtime, desc: rollouts do no I/O}
            - {pkg: k8s.io/client-go, desc: rollouts do no I/O}
            - {pkg: net/http, desc: rollouts do no I/O}
            - {pkg: os, desc: rollouts do no I/O}
        nodes:
          list-mode: lax
          files: ["**/pkg/nodes/**", "!$test"]
          allow:
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: "imports point down the floor plan in docs/architecture.md"}
        engine:
          list-mode: lax
          files: ["**/pkg/engine/**", "!$test"]
          allow:
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: "imports point down the floor plan in docs/architecture.md"}
            - {pkg: sigs.k8s.io/controller-runtime, desc: the engine has no Kubernetes client}
            - {pkg: k8s.io/client-go, desc: the engine has no Kubernetes client}
        clients:
          list-mode: lax
          files: ["**/pkg/clients/**", "!$test"]
          allow:
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: "imports point down the floor plan in docs/architecture.md"}
        reference:
          list-mode: lax
          files: ["**/pkg/reference/**", "!$test"]
          allow:
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: "imports point down the floor plan in docs/architecture.md"}
            - {pkg: github.com/aws, desc: references are resolved in Kubernetes alone}
        readiness:
          list-mode: lax
          files: ["**/pkg/readiness/**", "!$test"]
          allow:
            - github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/readiness
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: "imports point down the floor plan in docs/architecture.md"}
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1, desc: the function works with any provider}
            - {pkg: github.com/aws, desc: the function works with any provider}
        shipped:
          list-mode: lax
          files: ["!**/test/**", "!$test"]
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/test, desc: test code is not shipped}

  exclusions:
    presets: [std-error-handling]
    rules:
      # These deprecated names have no replacement that we can use. A nolint comment
      # would be reported as unused whenever staticcheck answers from its cache.
      - linters: [staticcheck]
        text: "SA1019: .*(GetEventRecorderFor|MinAdjustmentStep)"
      # A marker cannot be broken.
      - linters: [lll]
        source: '^\s*//( \+|go:generate)'
      # gomega is made to be imported with a dot.
      - linters: [revive, staticcheck]
        path: (_test\.go$|^test/)
        text: should not use dot imports

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/providerawsautoscaling/provider-aws-autoscaling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
