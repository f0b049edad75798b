name: Merger holders
roles: {a: starter, late: {}, changed: {}}
activities:
  start: {by: a, next: {all: [one, two]}}
  one: {by: a, names: late, next: meet}
  two: {by: a, next: meet}
  meet: {by: late, join: all, names: changed, next: {all: [three, four]}} # want must be known when its branches split
  three: {by: a, names: changed, next: again} # want "three" names "changed" again
  four: {by: a, next: again}
  again: {by: changed, join: all, next: end}
