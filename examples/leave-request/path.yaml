name: Leave request
title: "{name}: {kind} from {first_day}"
description: Ask your manager for time off. Personnel agrees to anything long or unusual, and records it all.

roles:
  employee: starter
  manager: {not: employee}
  personnel: {not: employee}

fields:
  name: {type: text, required: true, label: Your name}
  kind:
    type: choice
    label: Kind of leave
    of: [holiday, time off in lieu, parental leave, unpaid leave]
    required: true
  first_day: {type: date, required: true}
  last_day: {type: date, required: true, check: last_day >= first_day}
  working_days:
    type: number
    help: Leave out weekends and public holidays. Half a day is 0.5.
    required: true
    check: "working_days > 0 and working_days <= days(first_day, last_day) + 1"
  cover: {type: text, label: Who covers for you}
  days_left: {type: number, label: Days of holiday left afterwards}

activities:
  request:
    by: employee
    title: Ask for leave
    instructions: Say when you would like to be away, and who looks after your work meanwhile.
    next: approve

  approve:
    by: manager
    title: Decide on the leave
    instructions: Check that the team can manage on those days. If other days would suit, return it and say which.
    due: 3bd
    hide: [days_left]
    rules:
      - {when: due, every: 1bd, do: remind}
      - {when: due+3bd, do: {reassign: personnel}} # the manager may be away too
    outcomes:
      approve:
        first:
          - {if: working_days > 15 or kind == "parental leave" or kind == "unpaid leave", to: agree}
          - {to: record}
      return: request
      refuse:
        all:
          - notify: employee
            subject: Your leave was refused
            message: "Your {kind} from {first_day} to {last_day} was refused. The thread's history has any comment."
          - end: refused

  agree:
    by: personnel
    title: Agree to long or special leave
    instructions: The manager has approved. Check the entitlement, and what it means for pay.
    due: 3bd
    outcomes:
      agree: record
      return: request

  record:
    by: personnel
    title: Record the leave
    instructions: Enter it in the leave calendar. The employee then gets a confirmation.
    due: 2bd
    edit: [days_left]
    next:
      all:
        - notify: employee
          subject: Your leave is granted
          message: "Your {kind} from {first_day} to {last_day} is granted and recorded. Working days: {working_days}."
        - end: granted
