"""Users' own files: ratings, surveys, items and baskets.

A file becomes rows of text (`text_files`, `workbooks`), the rows become a `Table` with a header, and each
reader then says which column is which. What stays unclear is refused, naming the argument that settles it.
Past its first rows, a large file is split by Arrow if that gives the same cells (`regular_text`).
"""
