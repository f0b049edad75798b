name: Disjoint
roles: {a: starter, b: {}}
fields: {left: text, right: text, both: text}
activities:
  start: {by: a, next: {all: [one, two]}}
  one: {by: a, edit: [left, files/a.*, files/notes/*.md, "files/x/**/*.md"], next: meet}
  two: {by: b, edit: [right, files/b.*, files/notes/*.csv, files/x/sums.csv], next: meet}
  meet: {by: a, join: all, read: [], outcomes: {again: start, on: after}}
  after: {by: a, edit: [left, right], next: {any: [{if: 'left == "x"', to: p}, {to: q}]}}
  p: {by: a, edit: both, next: end}
  q: {by: b, edit: both, next: end}
