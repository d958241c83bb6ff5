version: "2"

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nilerr, nolintlint, unconvert, usestdlibvars]
  settings:
    # Imports run one way: cmd → server → scheduler → models, and cmd → executors → runner → operators.
    depguard:
      rules:
        pure:
          files: ["**/internal/dag/*.go", "**/internal/dag/timetable/*.go", "**/internal/templates/jinja/*.go", "!$test"]
          deny:
            - {pkg: gorm.io, desc: this package does no I/O}
            - {pkg: github.com/labstack, desc: this package does no I/O}
            - {pkg: os$, desc: this package does no I/O}
            - {pkg: github.com/baram-dev/baram/models, desc: this package does no I/O}
        store:
          files: ["**/models/*.go", "!$test"]
          deny:
            - {pkg: github.com/baram-dev/baram/scheduler, desc: the scheduler imports models}
            - {pkg: github.com/baram-dev/baram/server, desc: the server imports models}
        scheduler:
          files: ["**/scheduler/*.go", "**/scheduler/*/*.go", "!$test"]
          deny:
            - {pkg: github.com/baram-dev/baram/server, desc: the server imports the scheduler}
            - {pkg: github.com/baram-dev/baram/internal/task/runner, desc: the scheduler knows only the Executor interface}
            - {pkg: github.com/labstack, desc: HTTP belongs to the server}
        runner:
          files: ["**/internal/task/runner/*.go", "**/internal/task/operators/*.go", "**/internal/task/operators/*/*.go", "!$test"]
          deny:
            - {pkg: github.com/baram-dev/baram/models, desc: a runner has no database}
            - {pkg: github.com/baram-dev/baram/scheduler, desc: a runner talks only to a protocol.Backend}
            - {pkg: github.com/baram-dev/baram/executors, desc: executors import the runner}
        executors:
          files: ["**/executors/*.go", "**/executors/**/*.go", "**/executors/worker/*.go", "**/internal/task/remote/*.go", "!$test"]
          deny:
            - {pkg: github.com/baram-dev/baram/models, desc: executors and workers have no database}
            - {pkg: github.com/baram-dev/baram/scheduler, desc: the scheduler imports the Executor interface}
            - {pkg: github.com/baram-dev/baram/server, desc: the server imports the scheduler}
        offered:
          files: ["**/clients/go/**/*.go", "**/api/*.go", "!$test"]
          deny:
            - {pkg: github.com/baram-dev/baram/internal, desc: the offered packages stand alone}
            - {pkg: github.com/baram-dev/baram/models, desc: the offered packages stand alone}
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofmt]
