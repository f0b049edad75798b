name: Awaits
roles: {a: starter}
signals: {won: [a]}
activities:
  start:
    by: a
    cancel: [strat] # want did you mean "start"?
    outcomes:
      twice:
        await:
          won: end
          1d: end
          2d: end # want already has a time
      list: {await: [won]} # want takes a route for each signal or time
      nobody: {cancel: []} # want names no activity
