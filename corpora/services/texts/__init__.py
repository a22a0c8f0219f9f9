"""Reading a stored text: its versions, pages, quotes and citations."""
