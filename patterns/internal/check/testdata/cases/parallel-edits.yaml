name: Parallel edits
roles: {a: starter, many: {many: true}}
fields: {address: {city: text, street: text}, note: text}
activities:
  start:
    by: a
    outcomes:
      fields: {all: [whole, city]}
      files: {all: [folder, sheet]}
      blind: {all: [left, right]}
      twice: {all: [p, q]}
      crowd: crowd
  whole: {by: a, edit: address, next: end}
  city: {by: a, edit: address.city, next: end} # want "whole" and "city" may edit "address.city" at the same time
  folder: {by: a, edit: files/report.*, next: end}
  sheet: {by: a, edit: files/*.csv, next: end} # want may edit the same files
  left: {by: a, edit: note, next: blind}
  right: {by: a, edit: note, next: blind} # want "left" and "right" may edit "note"
  blind: {by: a, join: all, hide: note, next: end}
  p: {by: a, next: both}
  q: {by: a, next: both}
  both: {by: a, edit: note, next: end} # want warning: can be open several times at once
  crowd: {by: many, each: true, edit: files, next: end} # want every task of "crowd" may edit "files"
