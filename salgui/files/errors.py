"""One line about what went wrong, for the window and the command line alike."""


def explain(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "there is not enough memory: use a smaller image or graph"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
