"""Games that one can watch in a browser. It takes two calls:

    shot = film(game, size, transcript, names, seat=2, title="Its best game", marks=marks)
    html = embed([shot, ...])

`film` plays a Transcript through the game's own Words, and gives a `Film`: plain data that pickles,
and holds no seed, path, run name or game number. `marks` come from `costly(regret, stake)`, or are
made by hand as `Mark`s.

`embed` gives HTML for the body of any page, with its own styles and script. A page can have several
such pieces. If it has a Content-Security-Policy, that needs `style-src 'unsafe-inline'` and
`script-src` with `script_source()`. A `Pair` in place of a Film shows two games side by side.
"""

from cardsim.display.watch.films import Film, Mark, Pair, costly, film
from cardsim.display.watch.page import Page, embed, script_source

__all__ = ["Film", "Mark", "Page", "Pair", "costly", "embed", "film", "script_source"]
