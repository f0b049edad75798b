name: Chase until paid
roles: {a: starter, b: {}}
activities:
  start: {by: a, next: {all: [chase, pay]}}
  chase: {by: a, next: chase}
  pay: {by: b, next: {stop: paid}}
