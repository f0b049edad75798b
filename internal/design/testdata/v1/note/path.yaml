name: Note
roles: {author: starter}
activities:
  write: {by: author, next: end}
