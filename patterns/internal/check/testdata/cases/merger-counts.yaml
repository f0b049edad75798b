name: Merger counts
roles: {a: starter, pair: [x@example.org, y@example.org]}
activities:
  start: {by: a, next: {all: [one, two]}}
  one: {by: a, next: three}
  two: {by: a, next: three}
  three: {by: a, join: 3, next: alone} # want waits for 3 arrivals, but at most 2 can come
  alone: {by: a, join: all, outcomes: {go: {all: [p, q]}, drop: end}} # want warning: nothing to merge
  p: {by: a, outcomes: {yes: short, no: end}}
  q: {by: a, next: short}
  short: {by: a, join: 2, outcomes: {go: {all: [r, s]}, drop: end}} # want warning: add an "else" route
  r: {by: a, outcomes: {yes: enough, no: end}}
  s: {by: a, next: enough}
  enough: {by: a, join: any, next: vote}
  vote: {by: pair, each: true, next: tally}
  tally: {by: a, join: 3, next: end} # want at most 2 can come
