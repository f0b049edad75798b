name: Annual budget
title: "Budget {year}"
description: Five departments each fill in their sheet of one workbook. It is merged, totalled and approved.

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
    instructions: Set the year and the ceiling, and check the lines in budget.xlsx. Each department gets its own sheet, and no other.
    edit: [year, ceiling, files/budget.xlsx, files/sheets]
    split:
      files/budget.xlsx:
        files/sheets/Sales.xlsx: Sales
        files/sheets/Marketing.xlsx: Marketing
        files/sheets/Research.xlsx: Research
        files/sheets/Operations.xlsx: Operations
        files/sheets/Support.xlsx: Support
    next: {all: [sales, marketing, research, operations, support]}

  sales:
    by: sales
    title: Sales figures
    instructions: Fill in Sales.xlsx, and enter its total as the amount that you request.
    due: 1w
    read: [year, ceiling]
    edit: [requested.sales, files/sheets/Sales.xlsx]
    next: consolidate

  marketing:
    by: marketing
    title: Marketing figures
    instructions: Fill in Marketing.xlsx, and enter its total as the amount that you request.
    due: 1w
    read: [year, ceiling]
    edit: [requested.marketing, files/sheets/Marketing.xlsx]
    next: consolidate

  research:
    by: research
    title: Research figures
    instructions: Fill in Research.xlsx, and enter its total as the amount that you request.
    due: 1w
    read: [year, ceiling]
    edit: [requested.research, files/sheets/Research.xlsx]
    next: consolidate

  operations:
    by: operations
    title: Operations figures
    instructions: Fill in Operations.xlsx, and enter its total as the amount that you request.
    due: 1w
    read: [year, ceiling]
    edit: [requested.operations, files/sheets/Operations.xlsx]
    next: consolidate

  support:
    by: support
    title: Support figures
    instructions: Fill in Support.xlsx, and enter its total as the amount that you request.
    due: 1w
    read: [year, ceiling]
    edit: [requested.support, files/sheets/Support.xlsx]
    next: consolidate

  consolidate:
    by: controller
    title: Consolidate the budget
    instructions: >
      When all five departments have answered, Start merges their sheets into budget.xlsx and totals them.
      Read summary.md, then pass the budget on to the director.
    due: 2w
    join: all
    gather: [files/budget.xlsx]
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
