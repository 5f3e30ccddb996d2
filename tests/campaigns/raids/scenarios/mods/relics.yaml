requires: [raids]
variables:
  side:
    relics: {type: whole number, default: 0}
rules: |
  rule relics_are_found:
      after strike: my side.relics += 1
