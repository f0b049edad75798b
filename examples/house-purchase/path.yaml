name: House purchase
title: "House: {address}"
description: From the offer to the land registry, and back again if the buyer withdraws.
deputy: office_manager

roles:
  agent: starter
  office_manager: {not: agent}
  buyer: {}
  seller: {not: buyer}
  lender: {not: [buyer, seller]}
  surveyor: {not: [buyer, seller]}
  solicitor: {not: [buyer, seller]}
  registry: {not: [buyer, seller, solicitor]}

fields:
  address: {type: text, required: true}
  price: {type: money, required: true, check: price > 0}
  income: {type: money, required: true, label: "The buyer's yearly income"}
  title_no: {type: text, required: true, label: Title number}
  valuation: {type: money, required: true}
  entry_no: {type: text, required: true, label: Registry entry}
  penalty: {type: money, value: "price / 10", label: Penalty on withdrawal}

recovery:
  # What it takes to undo the purchase depends on how far it has got.
  withdrawn:
    - {after: register, to: after_reg}
    - {after: exchange, to: {all: [collect_penalty, relist]}}
    - {to: relist}
  no_access: {all: [arrange_access, retry]}

activities:
  offer:
    by: agent
    title: Record the offer
    hide: [income]
    next: {all: [buyer_details, seller_details]}
  buyer_details:
    by: buyer
    title: Give your details
    edit: [income]
    next: survey
  seller_details:
    by: seller
    title: Give the title number
    hide: [income]
    edit: [title_no]
    next: contract
  survey:
    by: surveyor
    title: Value the house
    instructions: If you cannot get in, report the failure no_access.
    read: [address]
    edit: [valuation]
    due: 10bd
    next: mortgage
  mortgage:
    by: lender
    title: Decide on the mortgage
    read: [address, price, income, valuation]
    outcomes:
      grant: contract
      refuse: {stop: no mortgage}
  contract:
    by: solicitor
    title: Prepare the contract
    join: all
    hide: [income]
    edit: [files/contract.*]
    next: {all: [buyer_signs, seller_signs]}
  buyer_signs:
    by: buyer
    title: Sign the contract
    instructions: To withdraw, now or later, report the failure withdrawn for the thread.
    outcomes: {sign: exchange, return: contract}
  seller_signs:
    by: seller
    title: Sign the contract
    hide: [income]
    outcomes: {sign: exchange, return: contract}
  exchange:
    by: solicitor
    title: Exchange contracts
    join: all
    hide: [income]
    next: register
  register:
    by: registry
    title: Register the new owner
    read: [address, title_no, files]
    edit: [entry_no]
    next: {end: sold}

  after_reg:
    by: solicitor
    title: Begin the withdrawal
    instructions: The buyer has withdrawn after the registration. Check the contract before the three tasks go out.
    hide: [income]
    next: {all: [restore_title, collect_penalty, relist]}
  restore_title:
    by: registry
    title: Restore the seller's title
    read: [address, title_no, entry_no]
    next: end
  collect_penalty:
    by: solicitor
    title: Collect the penalty
    hide: [income]
    next: end
  relist:
    by: agent
    title: Put the house back on the market
    hide: [income]
    next: {end: withdrawn}
  arrange_access:
    by: agent
    title: Arrange access for the surveyor
    read: [address]
    next: end
