name: Serials
roles: {a: starter, r: r@example.org}
fields:
  good: {type: serial, format: "A-{year}-{n:5}"}
  own: serial
  shared: serial
  unused: serial # want no activity gives
  odd: {type: serial, format: "A-{month}-{n}"} # want a format is one line
  plain: {type: text, format: "{n}"} # want belongs to a serial number
  several: {type: list, of: serial} # want cannot have serial numbers
activities:
  write: {by: a, edit: [own, shared], next: file} # want warning: unique only for each holder
  file: {by: r, edit: [good, shared], next: end} # want would both give
