"""Reads an export and a roster, and gives each student their files. No submission is run."""
