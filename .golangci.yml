version: "2"
linters:
  default: standard
  enable: [errorlint, nolintlint, unconvert, usestdlibvars]
  settings:
    staticcheck:
      dot-import-whitelist: [approvalbot/test/kit]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  timeout: 20m
  build-tags: [man]
