name: Quotation
title: "Quotation for {count} {article}"
description: Prices an order from the stock database and the day's exchange rate, or by hand on the road.
roles:
  seller: starter
  pricer: {}
fields:
  article: {type: text, required: true}
  count: {type: number, required: true}
  price: {type: money, label: Price in euros}
  rate: {type: number, label: Dollars to the euro}
  total: {type: money, label: Total in dollars}
activities:
  request:
    by: seller
    edit: [article, count]
    next: price
  price:
    by: pricer
    instructions: Check the figures, and note any terms in the workbook.
    edit: [price, rate, total, files/quotation.*]
    service: price
    rules:
      - {when: done, do: {service: finish}}
    uses:
      tools: [spreadsheet]
      converters: [pdf]
      hosts: [rates.example.com]
      databases: [stock]
      letters: [seller]
    profile:
      weights: {network: 2}
      values:
        network: [office, trusted, none]
        resources: {normal: 1, low: 0.7}
    outcomes: {quote: send, decline: end}
  send:
    by: seller
    next: end
