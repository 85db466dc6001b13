"""One module a table. Each has a `run(settings)` that prints it."""
