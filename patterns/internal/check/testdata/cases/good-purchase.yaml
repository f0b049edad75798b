name: Purchase request
title: "{item} for {amount}"
retain: 7y
roles:
  requester: starter
  manager: {not: requester}
  director: Dana <Dana@Example.org>
  buyer: {guest: true}
fields:
  item: {type: text, required: true}
  amount: {type: number, required: true, check: amount > 0}
  order_no: text
activities:
  request:
    by: requester
    next: approve
  approve:
    by: manager
    due: 2d
    outcomes:
      approve:
        first:
          - {if: amount > 5000, to: countersign}
          - {to: order}
      return: request
      reject: end
  countersign: {by: director, outcomes: {approve: order, reject: end}}
  order: {by: buyer, edit: [order_no, files/order.*], next: end}
