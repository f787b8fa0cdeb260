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
    nolintlint:
      require-explanation: true
      require-specific: true

    # Which folder may import which. Every folder may import internal/.
    depguard:
      rules:
        apis:
          list-mode: lax
          files: ["**/apis/**", "!$test"]
          deny:
            - {pkg: github.com/aws, desc: the API types do not depend on the SDK}
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: the API types depend on nothing in pkg}
        plan:
          list-mode: lax
          # facets.go only names each facet's read and references, for the engine to use.
          files: ["**/pkg/plan/**", "!**/facets.go", "!$test"]
          allow: [github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan]
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: the planner uses only apis and the SDK's types}
            - {pkg: sigs.k8s.io/controller-runtime, desc: the planner does no I/O}
            - {pkg: k8s.io/client-go, desc: the planner does no I/O}
            - {pkg: net/http, desc: the planner does no I/O}
        engine:
          list-mode: lax
          files: ["**/internal/engine/**", "!$test"]
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller, desc: the engine also runs outside a controller}
            - {pkg: sigs.k8s.io/controller-runtime, desc: the engine has no Kubernetes client}
            - {pkg: k8s.io/client-go, desc: the engine has no Kubernetes client}
        clients:
          list-mode: lax
          files: ["**/pkg/clients/**", "!$test"]
          allow: [github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients]
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: clients use only apis and the SDK}
        reference:
          list-mode: lax
          files: ["**/pkg/reference/**", "!$test"]
          allow: [github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference]
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: references use only apis and controller-runtime}
            - {pkg: github.com/aws, desc: references are resolved in Kubernetes alone}
        controller:
          list-mode: lax
          files: ["**/pkg/controller/**", "!$test"]
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/readiness, desc: the function is a program of its own}
        readiness:
          list-mode: lax
          files: ["**/pkg/readiness/**", "!$test"]
          allow: [github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/readiness]
          deny:
            - {pkg: github.com/providerawsautoscaling/provider-aws-autoscaling/pkg, desc: the function uses only its input type and function-sdk-go}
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
