name: Awaits
timezone: Europe/Warsaw
holidays: [2026-12-25, 1 May 2027]
roles: {lead: starter, judge: {}, clerks: {many: true}, client: {guest: true}}
signals: {picked: {by: lead, names: judge, transient: true}, won: [lead]}
fields: {note: text, opens: date}
activities:
  open:
    by: lead
    next:
      all:
        - weekly
        - file
        - {await: {4w: {cancel: file}}}
        - await:
            picked: {all: [{notify: judge, message: Welcome}, left, right]}
            1w: {await: {won: one, 2 weeks: other}}
  weekly: {by: lead, auto: true, next: {all: [{notify: client, message: Still at it}, {await: {1w: weekly}}]}}
  file: {by: clerks, not_before: opens, ask: true, lock: ledger, next: end}
  left: {by: lead, next: rule}
  right: {by: lead, next: rule}
  rule: {by: judge, join: all, next: end}
  one: {by: lead, edit: note, next: end}
  other: {by: lead, edit: note, next: end}
