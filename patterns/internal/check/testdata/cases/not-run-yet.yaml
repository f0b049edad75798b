name: Later
signals: {won: [a]} # want does not run "signals" yet
roles: {a: starter, pool: {many: true}}
activities:
  start:
    by: a
    after: won # want does not run "after" yet
    next: {await: {won: deliver}} # want does not run "await" yet
  deliver:
    by: pool # want does not run pools yet
    next: {notify: a, message: Done} # want does not run "notify" yet
