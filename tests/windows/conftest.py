from support.workspace import folder, run  # noqa: F401
