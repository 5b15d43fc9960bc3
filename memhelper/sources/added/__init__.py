"""The turns that applications pass to `add`. Any process can store some, and the worker reads them as an input."""
