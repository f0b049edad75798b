name: Staffing
roles:
  a: starter
  b: {of: a} # want write both
  c: {count: 2} # want give "c" a "with"
  d: {with: {skills: "{topc}"}} # want did you mean "topic"
  e: {with: {skills: "{verdict}"}} # want which the starter cannot fill in
  f: {of: f, as: manager} # want by way of itself
  g: {is: g@example.org, with: {skills: law}} # want already says who
  h: {with: {skills: "{topic}"}} # want cannot read "topic"
  i: {of: h, as: manager} # want named only later
fields: {topic: text, verdict: text}
activities:
  write: {by: a, next: judge}
  judge: {by: a, hide: [topic], edit: [verdict], names: [h], next: read}
  read: {by: h, next: end}
