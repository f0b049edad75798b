name: Slips
title: "{amont}" # want warning: "amont" in the title is not a field; did you mean "amount"?
owner: boss # want "boss" is not a role; choose from "author", "manager"
retain: forever # want "forever" is not a length of time
roles: {author: starter, manager: {}}
fields:
  amount: numbr # want "numbr" is not a type; did you mean "number"?
  lines: {type: list, of: {price: money}}
activities:
  write:
    by: auther # want "auther" is not a role; did you mean "author"?
    next: aprove # want "aprove" is not an activity; did you mean "approve"?
  approve:
    by: manager
    instrutions: Look # want did you mean "instructions"?
    service: price # want "price" is not a service
    read:
      - amout # want "amout" is not a part; did you mean "amount"?
      - lines.price # want is inside a list
      - report.pdf # want a file is written like files/report.pdf
      - files/../x # want is not a pattern of files
      - comments
    edit: comments # want take comments out of "edit"
    outcomes:
      halt: stop # want it is written {stop: REASON}
      fine: end
