name: Contract review
title: "Contract with {other_party}"
description: An outside lawyer reviews a contract by plain email. Then any two of three signatories sign it off.

roles:
  author: starter
  # The lawyer needs no LWE: they get a letter with the draft attached, and reply to it.
  lawyer: {guest: true}
  director: {not: author}
  finance: {not: [author, director]}
  operations: {not: [author, director, finance]}

fields:
  other_party: {type: text, required: true}
  summary: {type: text, multiline: true, required: true, label: What is agreed}
  worth: {type: money, required: true, label: Value of the contract, check: worth >= 0}
  contract: {type: file, required: true, label: Draft contract}
  internal_notes: {type: text, multiline: true, help: The lawyer does not see these.}
  signed_copy: {type: file, required: true}

activities:
  draft:
    by: author
    title: Prepare the draft
    instructions: Add the draft, and say what it is about.
    edit: [other_party, summary, worth, contract, internal_notes]
    next: review

  review:
    by: lawyer
    title: Review the contract
    instructions: >
      Please tell us whether this contract can be signed as it is.
      If it needs changes, describe them or attach your marked-up copy.
    due: 5bd
    read: [other_party, summary, worth]
    edit: [contract]
    rules:
      - {when: due, every: 2bd, do: remind}
    outcomes:
      clear: {all: [director_signs, finance_signs, operations_signs]}
      changes: revise

  revise:
    by: author
    title: Revise the draft
    instructions: The lawyer asks for changes. See their comment, and their copy of the draft.
    edit: [summary, worth, contract, internal_notes]
    outcomes:
      send again: review
      give up: {end: abandoned}

  director_signs:
    by: director
    title: Sign off for the board
    instructions: The lawyer has cleared this contract. It needs two of three signatories. If you decline, say why.
    due: 3bd
    rules:
      - {when: due, every: 1bd, do: remind}
    outcomes: {approve: count, decline: end}

  finance_signs:
    by: finance
    title: Sign off for Finance
    instructions: The lawyer has cleared this contract. It needs two of three signatories. If you decline, say why.
    due: 3bd
    rules:
      - {when: due, every: 1bd, do: remind}
    outcomes: {approve: count, decline: end}

  operations_signs:
    by: operations
    title: Sign off for Operations
    instructions: The lawyer has cleared this contract. It needs two of three signatories. If you decline, say why.
    due: 3bd
    rules:
      - {when: due, every: 1bd, do: remind}
    outcomes: {approve: count, decline: end}

  # Once two agree, either way, the third signatory's task is withdrawn.
  count:
    by: author
    title: Count the approvals
    auto: true
    join: 2
    cancel: [director_signs, finance_signs, operations_signs]
    next: sign
    else: {stop: declined}

  sign:
    by: author
    title: Have it signed
    instructions: The contract is approved. Have both sides sign it, and add the signed copy.
    due: 10bd
    edit: [signed_copy]
    next: {end: signed}
