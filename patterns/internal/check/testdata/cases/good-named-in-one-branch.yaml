name: Named in a branch that the merger waits for
roles: {a: starter, b: {}, c: {}}
activities:
  start: {by: a, names: b, outcomes: {go: {all: [pick, other]}, drop: end}}
  pick: {by: b, names: c, outcomes: {picked: meet, back: start, halt: {stop: dropped}}}
  other: {by: a, next: meet}
  meet: {by: b, join: all, next: last}
  last: {by: c, next: end}
