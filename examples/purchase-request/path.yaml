name: Purchase request
title: "Purchase: {item}"
description: Ask your manager for something to be bought. Above 5,000 the director signs too.

roles:
  requester: starter
  manager: {not: requester}
  director: {not: [requester, manager]}
  buyer: {not: requester}

fields:
  item: {type: text, required: true, label: What is needed}
  reason: {type: text, multiline: true, label: Why it is needed}
  supplier: text
  lines:
    type: list
    label: Line items
    required: true
    of:
      description: {type: text, required: true}
      quantity: {type: number, required: true, check: quantity > 0}
      price: {type: money, required: true, label: Unit price, check: price >= 0}
      cost: {type: money, value: quantity * price}
  amount: {type: money, label: Total, value: sum(lines.cost)}
  order_no: {type: text, required: true, label: Order number}

activities:
  request:
    by: requester
    title: Describe the purchase
    instructions: Say what you need and why, with a line for each thing to buy. Add the quotation if you have one.
    next: approve

  approve:
    by: manager
    title: Approve the purchase
    instructions: >
      Check that the purchase is needed and that the budget covers it.
      If you return it, say in a comment what should change.
    due: 2d
    outcomes:
      approve:
        first:
          - {if: amount > 5000, to: countersign}
          - {to: order}
      return: request
      reject: {end: rejected}

  countersign:
    by: director
    title: Countersign the purchase
    instructions: The manager has approved this purchase. It is above 5,000, so it needs your approval too.
    due: 3d
    outcomes:
      approve: order
      reject: {end: rejected}

  order:
    by: buyer
    title: Place the order
    instructions: order.txt is drafted for you when you start. Send it to the supplier and enter the order number.
    due: 5bd
    service: draft-order
    edit: [order_no, files/order.*]
    next: {end: ordered}
