version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - durationcheck
    - errorlint
    - misspell
    - nolintlint
    - unconvert
  settings:
    errorlint:
      # The runtime's sentinels are constants that hot loops compare directly.
      comparison: false
      asserts: false
    misspell:
      mode: restricted

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
