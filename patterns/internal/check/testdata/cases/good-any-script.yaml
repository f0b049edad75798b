name: Счёт
roles: {бухгалтер: starter, 部長: {}}
fields: {сумма: money, राशि: number}
activities:
  ввод: {by: бухгалтер, next: {first: [{if: сумма > राशि, to: 承認}, {to: end}]}}
  承認: {by: 部長, outcomes: {yes: end, 1: end, send back: ввод}}
