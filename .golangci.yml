version: "2"
run:
  tests: true
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, revive, unconvert, unparam, wastedassign]
  settings:
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: error-strings
        - name: indent-error-flow
        - name: unreachable-code
  exclusions:
    presets: [std-error-handling]
    rules:
      # float64(a*b) is how Go is told not to fuse; see package exact.
      - linters: [unconvert]
        source: 'float64\('
      # The manual leaves out the checks of errors.
      - linters: [ineffassign, staticcheck, wastedassign]
        path: internal/test/manual/
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
