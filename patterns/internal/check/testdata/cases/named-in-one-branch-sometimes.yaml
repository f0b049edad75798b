name: Named on one way only
roles: {a: starter, c: {}}
activities:
  start: {by: a, next: {all: [ask, other]}}
  ask: {by: a, outcomes: {pick: pick, skip: meet}}
  pick: {by: a, names: c, next: meet}
  other: {by: a, next: meet}
  meet: {by: a, join: all, next: last}
  last: {by: c, next: end} # want before anyone has named "c"
