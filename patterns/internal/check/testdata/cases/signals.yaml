name: Signals
timezone: Europe/Warszawa # want is not a time zone
holidays: [2026-12-25, 26.12.2026, 01/02/2027] # want is ambiguous
roles: {lead: starter, judge: {}, dana: dana@example.org}
signals:
  won: [leed] # want did you mean "lead"?
  idle: lead # want warning: nothing listens for the signal "idle"
  picked: {by: lead, names: [judge, dana]} # want already says who "dana" is
  2d: [lead] # want is a length of time
  funded: [lead]
activities:
  open:
    by: lead
    signal: picked # want only a person can raise it
    next:
      await:
        won: wait
        picked: rule
        lost: end # want nothing can raise the signal "lost"
        4x: end # want is not a length of time
  wait:
    by: lead
    after: fundde # want did you mean "funded"?
    cancel: open # want warning: can never be open beside "wait"
    next: rule
  rule: {by: judge, next: end} # want can be reached before anyone has named "judge"
