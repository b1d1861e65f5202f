"""Define the scenario patterns: what is worth asking about any operation.

A pattern takes a path that ends in an operation, and yields scenarios around it. `search.plan`
applies the patterns in a fixed order, or chooses one by chance to open a random walk.
"""
