name: Recovery
deputy: pool # want the deputy must be one person
roles: {a: starter, pool: {many: true}}
recovery:
  withdrawn:
    - {after: strat, to: restore} # want did you mean "start"?
    - {to: restore}
    - {after: start, to: restore} # want an earlier entry always answers
  lost: {fail: lost} # want calls itself
  late: {await: {2d: end}} # want has no holder with whom the document could stay
activities:
  start: {by: a, outcomes: {go: end, again: retry}} # want belongs to activities that only a "recovery" leads to
  restore: {by: pool, next: resume}
