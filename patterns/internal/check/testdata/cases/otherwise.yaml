name: Otherwise
roles: {a: starter}
fields: {n: number}
activities:
  start:
    by: a
    outcomes:
      early: {first: [{to: end}, {if: n > 1, to: end}]} # want move it to the end
      twice: {any: [{to: end}, {to: end}]} # want already has a branch without "if"
      none: {first: [{if: n > 1, to: end}]} # want warning: the holder of "start" is refused
      empty: {all: []} # want needs a list of branches
