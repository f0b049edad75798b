name: Flow
roles: {a: starter, pool: {many: true}}
signals: {won: [a], lost: [a]}
fields: {note: text, memo: text}
activities:
  start: {by: a, outcomes: {choose: choose, spin: spin, lock: lock, pool: pool, audit: work}}
  choose: {by: a, next: {await: {won: both, lost: both}}}
  both: {by: a, join: 2, next: end} # want at most 1 can come
  spin: {by: a, auto: true, signal: tick, next: {await: {tick: spin}}} # want loop of automatic activities
  lock: {by: a, next: {all: [left, right]}}
  left: {by: a, lock: ledger, edit: note, next: end}
  right: {by: a, lock: ledger, edit: note, next: end} # want may edit "note" at the same time
  pool: {by: pool, auto: true, next: end} # want nobody in the pool
  work: {by: a, next: next, rules: {when: done, do: {route: audit}}}
  next: {by: a, edit: memo, next: end}
  audit: {by: a, edit: memo, next: end} # want may edit "memo" at the same time
