name: Guards
roles: {a: starter}
fields:
  amount: number
  salary: money
  day: date
  kind: {type: choice, of: [travel, meal]}
activities:
  start: {by: a, next: decide}
  decide:
    by: a
    hide: salary
    next:
      first:
        - {if: amount = 5, to: end} # want write == in place of =
        - {if: amount > 5,000, to: end} # want inside { } a comma ends a value
        - {if: amount, to: end} # want amount is a number, not true or false
        - {if: amount == "5", to: end} # want cannot be compared
        - {if: kind == "travle", to: end} # want "travle" is not a choice of kind; did you mean "travel"?
        - {if: kind == travel, to: end} # want "travel" is not a field
        - {if: day > "31/03/2026", to: end} # want is not a date
        - {if: salary > 1, to: end} # want tests "salary", which "decide" cannot read
        - {to: end}
