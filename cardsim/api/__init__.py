"""The library: a call for each command, in a module of the same name."""
