"""A stock's files. The `reader` hands lists to `loot`, actors to `foundry`, and sheets to `tables`.

That settles which tables hold pieces, `columns` which column is what, and `rows` what each row holds.
"""
