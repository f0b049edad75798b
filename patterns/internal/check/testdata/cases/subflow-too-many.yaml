name: Halves
roles: {a: starter}
activities:
  split: {by: a, outcomes: {small: end, big: {all: [left, right]}}}
  left: {subflow: ., depth: 6, next: meet} # want more than 64 subflows
  right: {subflow: ., depth: 6, next: meet}
  meet: {by: a, join: 2, next: end}
