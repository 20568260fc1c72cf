"""Sheets, in three stages.

A `Grid` is a file's or a tab's cells. The `finder` cuts it into `Table`s, each with its titles, header and
body. A `Sheet` is a table whose columns have been given roles, by a `Layout` of the words for each.
"""
