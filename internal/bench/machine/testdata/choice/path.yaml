name: Choice
roles:
  clerk: starter
fields:
  amount: number
activities:
  request: {by: clerk, next: {first: [{if: amount > 5000, to: large}, {to: small}]}}
  large: {by: clerk, next: file}
  small: {by: clerk, next: file}
  file: {by: clerk, next: end}
