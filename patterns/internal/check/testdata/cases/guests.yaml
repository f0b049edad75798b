name: Guests
confidential: true
roles:
  author: starter
  client: {guest: true} # want add unencrypted: true
  referee: {guest: true, unencrypted: true, not: author} # want warning: so they need LWE too
  clerk: {unencrypted: true} # want only a guest
activities:
  write: {by: author, next: read}
  read: {by: client, next: refer}
  refer: {by: referee, next: file}
  file: {by: clerk, next: end}
