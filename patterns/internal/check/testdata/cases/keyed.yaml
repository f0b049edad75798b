name: Keyed fields
roles: {a: starter, many: {many: true}}
fields:
  score: number
  proof: file # want holds files
  rows: list # want a task for each item of "rows"
activities:
  start: {by: a, next: mark}
  mark: {by: many, each: true, edit: [score, proof, rows], next: meet}
  meet:
    by: a
    join: all
    edit: score # want so "meet" cannot edit it too
    next: {first: [{if: score > 5, to: row}, {to: end}]} # want use a function such as sum
  row: {by: a, each: rows, next: wrong}
  wrong: {by: a, each: score, next: end} # want "score" is not a list field
