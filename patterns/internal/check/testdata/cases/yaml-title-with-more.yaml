name: Title
title: {item} for {who} # want put it in quotation marks
