name: Parallel
roles:
  clerk: starter
activities:
  draft: {by: clerk, next: {all: [legal, finance, safety]}}
  legal: {by: clerk, next: decide}
  finance: {by: clerk, next: decide}
  safety: {by: clerk, next: decide}
  decide: {by: clerk, join: all, next: end}
