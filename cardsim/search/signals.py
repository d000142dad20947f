"""Left uncompiled, because only the interpreter notices Ctrl-C and lets other threads run."""


def check_signals() -> None:
    """Does nothing itself. Being called is what gives the interpreter its chance."""
