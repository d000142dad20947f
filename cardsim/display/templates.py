"""The Jinja set-up of every page that has a template."""

from pathlib import Path

import jinja2


def templates() -> jinja2.Environment:
    """It finds a template by its path from this folder, and escapes every value."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
