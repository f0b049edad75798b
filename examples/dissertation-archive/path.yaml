name: Dissertation archive
description: A dissertation is recorded, numbered for good, made searchable, and published after any embargo. It can be updated later.
title: "{thesis.title}"

roles:
  reception: starter
  author: {}
  librarian: {} # in your copy, write their address here, so that all numbers come from one counter
  scanner: {}
  producer: {}

signals:
  update: [librarian, reception]
  close: [librarian]

fields:
  thesis:
    title: {type: text, required: true}
    author: {type: text, required: true}
    institution: {type: text, required: true}
    awarded: {type: date, required: true}
  form: {type: choice, of: [print, digital], required: true, label: Submitted as}
  embargo_until:
    type: date
    help: Leave it empty unless the author asks for an embargo, of three years at most.
    check: days(thesis.awarded, embargo_until) <= 1096
  number: {type: serial, format: "ND-{n:5}", label: Archive number}
  keywords: {type: list, of: text}

activities:
  record:
    by: reception
    title: Record the dissertation
    instructions: Copy the details from the declaration sheet, and add any files that came with it.
    edit: [thesis, form, embargo_until, files]
    next: catalogue

  catalogue:
    by: librarian
    title: Catalogue it
    instructions: The dissertation gets its permanent number when you start.
    due: 10bd
    edit: [number, thesis, keywords]
    next: {first: [{if: form == "print", to: digitise}, {to: produce}]}

  digitise:
    by: scanner
    title: Scan it
    instructions: Scan the printed copy, recognise its text, and add it as fulltext.pdf.
    edit: [files/fulltext.pdf]
    next: publish

  produce:
    by: producer
    title: Produce the full text
    instructions: Make a searchable PDF from the submitted files, and add it as fulltext.pdf.
    edit: [files/fulltext.pdf]
    outcomes: {done: publish, unusable: digitise}

  publish:
    by: librarian
    title: Publish it
    instructions: Put the full text and record.txt into the repository.
    not_before: embargo_until
    service: record
    edit: [files/record.txt]
    rules:
      - {when: done, do: {notify: author, template: letters/published.txt}}
    next: {await: {update: revise, close: {end: archived}}}

  revise:
    by: librarian
    title: Update it
    edit: [thesis, keywords, files]
    next: publish
