"""A whole corpus as one file: `tables` says what goes in, `writing` packs it, `reading` checks it."""

FORMAT = "glossator-corpus"
# Rises when a table or column is renamed or changes its meaning. One that is added needs only a default.
VERSION = 1
MANIFEST = "manifest.json"
# Those whose work an archive holds get no account, but their names stay on it.
ABSENT_PREFIX = "archived-"
