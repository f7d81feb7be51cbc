- id: cardrules-check
  name: cardrules check
  description: Find the mistakes in rule files, run their examples and play them.
  entry: cardrules check
  language: python
  files: \.cardrules$
  # In one run, a problem in a shared base is reported once.
  require_serial: true
- id: cardrules-fmt
  name: cardrules fmt
  description: Lay rule files out in the standard way.
  entry: cardrules fmt
  language: python
  files: \.cardrules$
