version: "2"
run:
  # The ci tag spares the linter Fyne's GL driver, and its headers.
  build-tags: [ci, realmail]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, intrange, misspell, nilerr, revive, rowserrcheck, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      locale: UK
      ignore-rules: [color, colors, center, centered, dialog, dialogs, authorization, unauthorized, initialize, normalize, license, gray]
      mode: restricted
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
