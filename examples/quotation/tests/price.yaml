- name: in the office it looks everything up
  activity: price
  fields: {article: lens, count: 4}
  tools: [spreadsheet]
  sql:
    - {statement: FROM articles, rows: [{price: 12.5}]}
  http:
    - {url: "https://rates.example.com/latest?from=EUR&to=USD", body: {USD: 1.1}}
  expect:
    fields: {price: 12.50, rate: 1.1, total: 55}
    opened: [quotation.xlsx]

- name: on the road it asks
  activity: price
  fields: {article: lens, count: 4}
  contract: {network: none}
  answers: [10, "1,2"]
  expect:
    fields: {total: 48}
    said: [not opened]

- name: a quotation gets a PDF
  activity: price
  service: finish
  outcome: quote
  fields: {total: 55}
  converters: {pdf: "%PDF"}
  expect:
    files: {quotation.pdf: "%PDF"}

- name: a quotation needs a total
  activity: price
  service: finish
  outcome: quote
  expect: {error: above zero}

- name: the seller hears of a refusal
  activity: price
  service: finish
  outcome: decline
  fields: {article: lens}
  expect:
    letters: [No quotation for lens]
