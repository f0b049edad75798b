name: Colon
description: Note: read this # want the second colon
