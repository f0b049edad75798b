name: Shares and views
roles: {clerk: starter, seller: {}}
activities:
  cut:
    by: clerk
    edit: [files]
    split: {files/plan.xlsx: {files/sales.xlsx: Sales}}
    next: fill
  fill: {by: seller, edit: [files/sales.xlsx], next: collect} # want warning: also gets the whole
  collect:
    by: clerk
    edit: [files/plan.xlsx]
    gather:
      - files/plan.xlsx # want gathers "files/sales.xlsx", but may not edit it
      - files/plans.xlsx # want no activity splits
    next: end
