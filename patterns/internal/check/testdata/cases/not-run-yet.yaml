name: Later
recovery: {withdrawn: start} # want does not run "recovery" yet
roles: {a: starter}
activities:
  start: {by: a, next: end}
