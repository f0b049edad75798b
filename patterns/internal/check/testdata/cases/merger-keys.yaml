name: Merger keys
roles: {a: starter, many: {many: true}}
fields: {rows: list}
activities:
  start: {by: a, join: all, next: plain} # want starts the thread
  plain: {by: a, else: end, next: fan} # want "else" belongs to a merger
  fan: {by: a, join: all, each: rows, next: crowd} # want cannot have "each"
  crowd: {by: many, join: all, next: odd} # want needs one holder
  odd: {by: a, join: 0, next: end} # want "join" is all, any, or how many
