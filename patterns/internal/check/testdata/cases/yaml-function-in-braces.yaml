name: Braces
activities:
  start:
    next: {first: [{if: lines[1] > 2, to: end}]} # want single quotation marks
