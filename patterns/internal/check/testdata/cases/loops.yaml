name: Loops
roles: {a: starter}
activities:
  start: {by: a, outcomes: {one: ping, two: tick, three: breed, four: pick}}
  ping: {by: a, next: pong} # want the thread can never end
  pong: {by: a, next: ping}
  tick: {by: a, auto: true, next: tock} # want a loop of automatic activities
  tock: {by: a, auto: true, next: tick}
  breed: {by: a, next: {all: [breed, end]}} # want the thread can never end
  pick: {by: a, auto: true, outcomes: {x: end, y: end}} # want nothing picks its outcome
  island: {by: a, next: end} # want no route from the start leads to "island"
