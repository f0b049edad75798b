name: Graduate admission
description: An application is checked, reviewed blind by two members of the faculty, and decided, with an interview if need be.
title: "Application of {applicant.name}"
owner: coordinator
# A finished application leaves every home after half a year. Who decided what stays verifiable.
retain: 6mo

roles:
  student: starter
  coordinator: {not: student}
  # Chosen from the coordinator's staff list, unless the coordinator names them.
  reviewers: {many: true, not: student, with: {skills: "{stream}"}, count: 2}

fields:
  applicant:
    name: {type: text, required: true}
    phone: text
    address: {type: text, multiline: true}
  stream: {type: choice, of: [databases, networks, theory], required: true}
  qualifications: {type: text, multiline: true, required: true}
  verdict: {type: choice, of: [accept, interview, reject], required: true}
  remarks: {type: text, multiline: true}
  missing: {type: text, label: What is missing}
  interview_on: {type: date, label: Date of the interview}

activities:
  apply:
    by: student
    title: Apply
    instructions: Fill in your details, and add your letters of recommendation.
    read: [missing]
    edit: [applicant, stream, qualifications, files]
    next: check

  check:
    by: coordinator
    title: Check that it is complete
    due: 5bd
    names: [reviewers]
    edit: [missing]
    outcomes:
      complete: review
      incomplete: resubmit

  resubmit:
    by: student
    title: Complete your application
    due: 2w
    read: [missing]
    edit: [applicant, stream, qualifications, files]
    next: check
    rules:
      - {when: due-3d, do: remind}
      - {when: due, do: {route: {all: [{notify: student, template: letters/lapsed.txt}, {end: lapsed}]}}}

  review:
    by: reviewers
    each: true
    title: Review the application
    instructions: You do not see the other reviewer's verdict, and the applicant sees neither.
    due: 10bd
    read: [applicant.name, stream, qualifications, files]
    edit: [verdict, remarks]
    next: decide
    rules:
      - {when: due-2bd, do: remind, every: 1bd}
      - {when: due, do: {route: end}} # the coordinator decides on the reviews that came in time

  decide:
    by: coordinator
    title: Decide
    join: all
    else: check # no review came, so other reviewers are chosen
    edit: [interview_on]
    outcomes:
      accept: &admit {all: [{notify: student, template: letters/admitted.txt}, {end: admitted}]}
      reject: &refuse {all: [{notify: student, template: letters/rejected.txt}, {end: rejected}]}
      interview: acknowledge

  acknowledge:
    by: student
    title: Confirm your interview
    due: 1w
    read: [applicant, interview_on]
    next: interview
    rules:
      - {when: due-2d, do: remind}
      - {when: due, do: {route: {all: [{notify: student, template: letters/lapsed.txt}, {end: lapsed}]}}}

  interview:
    by: coordinator
    title: Decide after the interview
    not_before: interview_on
    outcomes: {accept: *admit, reject: *refuse}
