version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - unconvert
    - usetesting
  settings:
    gocritic:
      disabled-checks: [appendAssign, argOrder, ifElseChain] # guesses at intent, and matters of taste
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling # Close, Flush and the Print family

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
