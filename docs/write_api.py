"""Writes api.md from the package's source. Run it when a public signature or docstring changes."""

import importlib
import re
import textwrap
from pathlib import Path

import griffe

import cardsim
import cardsim.search

DOCS = Path(__file__).parent
OPENING = """# API reference

A call takes the options of the command of its name, which `cardsim COMMAND --help` describes.
Whatever the manual does not name is the engine's own, and may change. `docs/write_api.py` makes
this page from the source, and a test keeps the two alike.
"""
# The engine shares these classes with users. A member is theirs if the manual names it.
MANUAL = "".join(each.read_text("utf-8") for each in DOCS.glob("*.md") if each.name != "api.md")
NAMED = set(re.findall(r"(?:[.`]|def )([A-Za-z]\w*)", MANUAL))


def page():
    package = griffe.load("cardsim", search_paths=[DOCS.parent], allow_inspection=False)
    top = [package[name].final_target for name in sorted(dir(cardsim)) if name[0] != "_"]
    sections = {
        "Calls": [each for each in top if each.is_function],
        "Classes": [each for each in top if each.is_class],
        "Values": [each for each in top if each.is_attribute],
        "`cardsim.search`": [package["search"][n].final_target for n in cardsim.search.__all__],
    }
    public = {each.path for members in sections.values() for each in members}
    parts = [OPENING]
    for title, members in sections.items():
        parts += [f"## {title}\n", *(entry(each, public) for each in members)]
    return "\n".join(parts)


def entry(member, public):
    lines = [f"### {member.name}\n"]
    bases = [base for base in member.mro() if base.path in public] if member.is_class else []
    lines += [f"A kind of [{base.name}](#{base.name.lower()}).\n" for base in bases[:1]]
    if not member.is_class:
        text = signature(member) + (f" = {member.value}" if member.is_attribute else "")
        lines.append(f"```text\n{textwrap.fill(text, 96, subsequent_indent='    ')}\n```\n")
    if member.docstring:
        lines.append(member.docstring.value + "\n")
    if member.is_class:
        lines += members_of(member, bases[0].all_members if bases else {})
    return "\n".join(lines)


def members_of(owner, inherited):
    """A table of those with docstrings, and a list of the others."""
    rows, others = [], []
    for name, member in owner.all_members.items():
        member = member.final_target if member.is_alias else member
        if name not in NAMED and not (name.isupper() and name[0] != "_"):
            continue
        if member.docstring and (name not in inherited or member.parent is owner):
            cells = f"`{signature(member)}`", " ".join(member.docstring.value.split())
            rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
        elif name not in inherited:
            others.append(f"`{name}`")
    if rows:
        yield "\n".join(["| member | meaning |", "|---|---|", *rows, ""])
    if others:
        yield textwrap.fill(f"It {'also ' * bool(rows)}has {', '.join(others)}.", 100) + "\n"


def signature(member):
    if not member.is_function:
        return member.name + plain(": ", member.annotation)
    constants, words = vars(importlib.import_module(member.module.path)), []
    for each in member.parameters:
        stars = {"var_positional": "*", "var_keyword": "**"}.get(each.kind.name, "")
        if each.kind.name == "keyword_only" and not any(word[0] == "*" for word in words):
            words.append("*")
        default = repr(constants[name]) if (name := str(each.default)) in constants else name
        if each.name not in ("self", "cls"):
            words.append(stars + each.name + f"={default}" * bool(each.default and not stars))
    return f"{member.name}({', '.join(words)})" + plain(" -> ", member.returns)


def plain(sign, annotation):
    """A type as users meet it, without what is only for the compiler."""
    text = re.sub(r"\b[iu]64\b", "int", re.sub(r"^Final\[?(.*?)\]?$", r"\1", str(annotation or "")))
    text = text.replace("| Any", "| None")  # Declared so, a bot need not test for None.
    return sign + text if text not in ("", "Any") else ""


if __name__ == "__main__":
    (DOCS / "api.md").write_text(page(), "utf-8", newline="\n")
