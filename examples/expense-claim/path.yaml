name: Expense claim
title: "Expenses: {purpose}"
description: Claim what you spent, with a receipt for each line. Above 1,000 the director signs too. Accounts pays.

roles:
  claimant: starter
  manager: {not: claimant}
  director: {not: [claimant, manager]}
  accounts: {not: [claimant, manager]}

fields:
  purpose: {type: text, required: true, label: What it was for}
  cost_centre: text
  lines:
    type: list
    label: Expenses
    required: true
    of:
      day: {type: date, required: true}
      kind: {type: choice, of: [travel, hotel, meal, other], required: true}
      description: text
      amount: {type: money, required: true, check: amount > 0}
      receipt: {type: file, required: true}
  distance: {type: number, label: Kilometres in your own car, check: distance >= 0}
  mileage: {type: money, label: Mileage at 0.30, value: (distance or 0) * 0.30}
  total: {type: money, value: sum(lines.amount) + mileage}
  account: {type: text, required: true, label: Your bank account, help: Only you and Accounts see it.}
  paid_on: {type: date, required: true}

activities:
  claim:
    by: claimant
    title: List your expenses
    instructions: Add a line for each expense, with a scan or photo of its receipt.
    next: approve

  approve:
    by: manager
    title: Approve the claim
    instructions: Check that the expenses were for work. If you return the claim, say in a comment what should change.
    due: 3bd
    hide: [account]
    rules:
      - {when: due, every: 2bd, do: remind}
    outcomes:
      approve:
        first:
          - {if: total > 1000, to: countersign}
          - {to: pay}
      return: claim
      reject: {end: rejected}

  countersign:
    by: director
    title: Countersign the claim
    instructions: The manager has approved this claim. It is above 1,000, so it needs your approval too.
    due: 3bd
    hide: [account]
    rules:
      - {when: due, every: 2bd, do: remind}
    outcomes:
      approve: pay
      reject: {end: rejected}

  pay:
    by: accounts
    title: Check the receipts and pay
    instructions: Compare each receipt with its line. A claim that you query goes back, and has to be approved again.
    due: 5bd
    outcomes:
      pay: book
      query: claim

  book:
    by: accounts
    title: Enter the day of payment
    edit: [paid_on]
    next:
      all:
        - notify: claimant
          subject: Your expenses are paid
          message: "{total} for {purpose} was paid on {paid_on}."
        - end: paid
