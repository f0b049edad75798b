name: Tender
roles: {lead: starter, writer: {}, bidder: {}}
signals: {won: [lead], lost: [lead]}
activities:
  open: {by: lead, next: {all: [budget, write, survey]}}
  budget: {by: lead, signal: funded, cancel: [survey], next: end}
  survey: {by: bidder, next: end}
  write: {by: writer, after: funded, next: {await: {won: deliver, lost: end}}}
  deliver: {by: bidder, next: end}
