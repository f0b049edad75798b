version: "2"
run:
  build-tags: [ci]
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
