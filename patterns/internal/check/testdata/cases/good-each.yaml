name: Review
roles: {author: starter, reviewers: {many: true}, board: [a@example.org, b@example.org], clerk: {}}
fields:
  score: {type: number, check: score <= 10}
  vote: {type: choice, of: [yes, no]}
  mean: {value: avg(score)}
  lines: {type: list, check: "#lines > 0", of: {price: money, total: {type: money, value: price * 2}}}
activities:
  write: {by: author, next: review}
  review:
    by: reviewers
    each: true
    edit: [score, files]
    next: {first: [{if: score > 5, to: collect}, {to: end}]}
  collect: {by: author, join: all, next: {first: [{if: avg(score) > 7, to: ballot}, {to: write}]}}
  ballot: {by: board, each: true, edit: vote, next: tally}
  tally:
    by: author
    join: 2
    edit: lines
    next: {first: [{if: 'count(vote, "yes") == 2', to: price}, {to: end}]}
  price: {by: clerk, each: lines, edit: lines, next: {first: [{if: lines.total > 9, to: scan}, {to: end}]}}
  scan: {by: reviewers, each: files/*.pdf, edit: files/*.pdf, next: end}
