name: Names
roles:
  a: starter
  line manager: {} # want cannot be the name of a role
  A: {} # want differs from "a" only in case
fields:
  until: date # want is a word of Lua
  files: text # want already names a part
  order-no: text # want cannot be the name of a field
  size: {type: choice, of: [S, s]} # want differs from "S" only in case
  kind: choice # want has nothing to choose from
activities:
  start: {by: a, next: end}
  End: {by: a, next: end} # want is the route that ends a branch
  idle: {by: a} # want has neither "next" nor "outcomes"
  nobody: {next: end} # want does not say who does it
