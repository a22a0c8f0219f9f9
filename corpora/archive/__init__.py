"""A whole corpus as one file: `archiving` is the service, `tables` says what goes in, `reading` checks it."""

# Rises when a table or column is renamed or changes its meaning. One that is added needs only a default.
VERSION = 1
