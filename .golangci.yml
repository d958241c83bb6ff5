version: "2"

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nilerr, nolintlint, unconvert, usestdlibvars]
  settings:
    # layout_test.go holds the layers apart. These rules are about what a package imports itself.
    depguard:
      rules:
        pure:
          files:
            - "**/internal/dag/*.go"
            - "**/internal/dag/load/*.go"
            - "**/internal/dag/timetable/*.go"
            - "**/internal/templates/jinja/*.go"
            - "!$test"
          deny:
            - {pkg: github.com/labstack, desc: this package does no I/O}
            - {pkg: os$, desc: this package does no I/O}
        scheduler:
          files: ["**/scheduler/*.go", "**/scheduler/*/*.go", "!$test"]
          deny:
            - {pkg: github.com/labstack, desc: HTTP belongs to the server}
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofmt, golines]
  settings:
    golines: {max-len: 140, tab-len: 4, reformat-tags: false, chain-split-dots: false}
  exclusions:
    # A test's tables and expected texts read best unbroken.
    paths: [_test\.go$, node_modules]
