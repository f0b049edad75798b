name: Annual budget
title: "Budget {year}"
description: Five departments fill in one budget at the same time. It is merged, totalled and approved.

roles:
  controller: starter
  sales: {}
  marketing: {}
  research: {}
  operations: {}
  support: {}
  director: {not: controller}

fields:
  year: {type: text, required: true}
  ceiling: {type: money, required: true, check: ceiling > 0, help: The most that all departments together may spend}
  requested:
    sales: {type: money, required: true, check: requested.sales >= 0}
    marketing: {type: money, required: true, check: requested.marketing >= 0}
    research: {type: money, required: true, check: requested.research >= 0}
    operations: {type: money, required: true, check: requested.operations >= 0}
    support: {type: money, required: true, check: requested.support >= 0}
  total: {type: money, label: Total requested}

activities:
  draft:
    by: controller
    title: Send out the budget
    instructions: Set the year and the ceiling, and check the lines in budget.csv. All five departments get it at once.
    edit: [year, ceiling, files/budget.csv]
    next: {all: [sales, marketing, research, operations, support]}

  sales:
    by: sales
    title: Sales figures
    instructions: Fill in the Sales lines of budget.csv, and enter their sum as the amount that you request.
    due: 1w
    read: [year, ceiling]
    edit: [requested.sales, files/budget.csv]
    next: consolidate

  marketing:
    by: marketing
    title: Marketing figures
    instructions: Fill in the Marketing lines of budget.csv, and enter their sum as the amount that you request.
    due: 1w
    read: [year, ceiling]
    edit: [requested.marketing, files/budget.csv]
    next: consolidate

  research:
    by: research
    title: Research figures
    instructions: Fill in the Research lines of budget.csv, and enter their sum as the amount that you request.
    due: 1w
    read: [year, ceiling]
    edit: [requested.research, files/budget.csv]
    next: consolidate

  operations:
    by: operations
    title: Operations figures
    instructions: Fill in the Operations lines of budget.csv, and enter their sum as the amount that you request.
    due: 1w
    read: [year, ceiling]
    edit: [requested.operations, files/budget.csv]
    next: consolidate

  support:
    by: support
    title: Support figures
    instructions: Fill in the Support lines of budget.csv, and enter their sum as the amount that you request.
    due: 1w
    read: [year, ceiling]
    edit: [requested.support, files/budget.csv]
    next: consolidate

  consolidate:
    by: controller
    title: Consolidate the budget
    instructions: >
      When all five departments have answered, Start merges their lines into one budget.csv and totals them.
      Read summary.md, then pass the budget on to the director.
    due: 2w
    join: all
    service: total
    edit: [total, files]
    next: approve

  approve:
    by: director
    title: Approve the budget
    instructions: summary.md sets the total against the ceiling. If you return the budget, say what has to change.
    due: 3d
    outcomes:
      approve: {end: approved}
      return: draft
