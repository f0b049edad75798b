name: “Slips” # want warning: typographic quotation marks
title: {item} # want put it in quotation marks
confidential: maybe # want either true or false
roles: {a: starter}
fields:
  item: text
  item: number # want "item" is written twice, first on line 6
  size: [S, M] # want a list is not a type
activities:
  start:
    by: “a” # want typographic quotation marks
    edit: *everything # want no anchor above has that name && has an empty entry
    outcomes:
      many: [start, end] # want write {all: [...]}
      bare: {if: item == "x", to: end} # want belong in the list of a "first"
      nowhere: # want leads nowhere
