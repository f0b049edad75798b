name: Fields
roles: {a: starter}
fields:
  one: {value: two + 1} # want "one" is computed from itself (one, two, one)
  two: {value: one + 1}
  greeting: {value: '"Dear " .. who'} # want give it the right "type"
  who: text
  limit: number
  spent: {type: number, check: spent <= limit} # want "spend" edits "spent" but cannot read "limit"
  forgotten: {type: text, required: true} # want warning: no activity may edit it
  lines:
    type: list
    of:
      price: {type: money, check: price < limit} # want "limit" is not a field
      loop: {value: loop} # want computed from itself
  marks: {type: list, of: {type: number, check: item > 0}}
  by_when: date
  place: {required: true, fields: {city: text}} # want put "required" and "check" on its fields
activities:
  start: {by: a, hide: forgotten, due: who, next: spend} # want "who" is not a date field
  spend:
    by: a
    read: []
    due: by_when # want which it cannot read
    edit:
      - spent
      - two # want "two" is computed
    next: late
  late:
    by: a
    due: soon # want "soon" is not a length of time
    edit: files
    hide: files/secret.pdf # want warning: still sees
    next: end
