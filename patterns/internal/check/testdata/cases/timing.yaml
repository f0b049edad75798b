name: Timing
roles: {author: starter, clerk: {}, desk: {many: true}}
activities:
  write: {by: author, next: embargoed}
  embargoed:
    by: clerk
    not_before: 1w
    due: 3bd # want is due after 3bd, but may not start before 1w
    next: short
  short:
    by: clerk
    due: 2d
    rules:
      - {when: due-5d, do: remind} # want "due-5d" is before "short" arrives
      - {when: due-48h, do: remind}
      - {when: due, do: {reassign: clerk}} # want "short" is already with "clerk"
    next: weekend
  weekend:
    by: desk
    not_before: 3d
    due: 1bd
    rules:
      - {when: due-2bd, do: remind} # want "due-2bd" is before "weekend" arrives
      - {when: due, do: {reassign: desk}}
    next: end
