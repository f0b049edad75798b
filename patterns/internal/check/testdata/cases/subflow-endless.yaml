name: Endless
roles: {a: starter}
activities:
  again: {subflow: ., next: end} # want nothing is ever done
