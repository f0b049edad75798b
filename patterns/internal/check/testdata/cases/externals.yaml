name: Externals
confidential: true
roles: {a: starter}
activities:
  one: {by: a, external: agency, next: two} # want a confidential path cannot
  two: {by: a, external: "https://dav.example.org", next: end} # want never its address
