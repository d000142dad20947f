"""Grading a class: from a learning system's export to its gradebook."""
