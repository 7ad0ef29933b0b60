version: 2
project_name: approvalbot

before:
  hooks:
    - scripts/manual .cache/manual

builds:
  - main: ./cmd/approvalbot
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }}"]

archives:
  - formats: [tar.gz]
    files:
      - LICENSE
      - README.md
      - SECURITY.md
      - config.example.env
      - docs/*
      - { src: .cache/manual/completions/*, dst: completions, strip_parent: true }
      - { src: .cache/manual/man/*, dst: man, strip_parent: true }

nfpms:
  - formats: [deb, rpm]
    maintainer: The approvalbot authors
    description: Answer coding agents' permission prompts from Telegram
    license: MIT
    section: devel
    dependencies: [ca-certificates]
    contents:
      - { src: .cache/manual/man/*, dst: /usr/share/man/man1/ }
      - { src: .cache/manual/completions/approvalbot.bash, dst: /usr/share/bash-completion/completions/approvalbot }
      - { src: .cache/manual/completions/approvalbot.fish, dst: /usr/share/fish/vendor_completions.d/approvalbot.fish }
      - { src: .cache/manual/completions/approvalbot.zsh, dst: /usr/share/zsh/vendor-completions/_approvalbot, packager: deb }
      - { src: .cache/manual/completions/approvalbot.zsh, dst: /usr/share/zsh/site-functions/_approvalbot, packager: rpm }
      - { src: LICENSE, dst: /usr/share/doc/approvalbot/copyright }
      - { src: README.md, dst: /usr/share/doc/approvalbot/README.md }
      - { src: SECURITY.md, dst: /usr/share/doc/approvalbot/SECURITY.md }
      - { src: config.example.env, dst: /usr/share/doc/approvalbot/config.example.env }
      - { src: docs/*, dst: /usr/share/doc/approvalbot/docs/ }

snapshot:
  version_template: "{{ incpatch .Version }}-dev"

changelog:
  disable: true
