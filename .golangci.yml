version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, lll, misspell, revive, unconvert, unparam]
  settings:
    lll:
      # Code is wrapped at 120 columns. Scripts and YAML inside tests may take a little more.
      line-length: 140
    errcheck:
      # Progress and findings go to a terminal; a failed write there has nowhere to be reported.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/rehook/rehook]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
