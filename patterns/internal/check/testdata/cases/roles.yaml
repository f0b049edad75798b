name: Roles
owner: judge # want the owner must be known from the start
roles:
  a: starter
  twin: {is: starter, not: a} # want are both the starter
  self: {not: self} # want someone other than itself
  dana: dana@example.org
  deputy: {is: DANA@example.org, not: [dana]} # want share a fixed address
  typo: startr # want did you mean "starter"?
  judge: {}
activities:
  start:
    by: a
    each: true # want each: true needs several people
    names: [dana] # want the path already says who "dana" is
    outcomes: {slow: pick, fast: rule}
  pick: {by: a, names: judge, next: rule}
  rule: {by: judge, next: end} # want can be reached before anyone has named "judge"
