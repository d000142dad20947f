"""The report and the pages to watch, in Chromium. They share one browser."""

import shutil
from pathlib import Path

import pytest

import cardsim
from cardsim.api.replay import transcripts
from cardsim.core.said import made_together
from cardsim.display.watch import Page

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium"),
    pytest.mark.xdist_group("browser"),
]

ROOT = Path(__file__).parent.parent
NAMES = ["</script><img src=x>", "<!--<script>", "שלום \u202eabc", "W" * 300]
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
# It goes through a game in one seat's view, and notes the cards that are anywhere on the page.
SWEEP = """(seat) => {
  const root = document.querySelector(".cardsim-watch").shadowRoot;
  const cards = (within) => [...root.querySelectorAll(`${within} [data-card]`)]
    .map((each) => each.dataset.card);
  const [view, slider] = ["view", "slider"].map((id) => root.getElementById(id));
  view.value = seat;
  return Array.from({ length: Number(slider.max) }, (_, step) => {
    slider.value = step;
    slider.dispatchEvent(new Event("input"));
    const own = `[data-seat="${seat}"]`;
    return [Boolean(root.querySelector(`${own} .turn`)), cards(`${own} .hand`), cards("")];
  });
}"""


def play(*bots, **options):
    return cardsim.tournament(bots, **{"games": 4, "seed": 1, "workers": 1, **options})


@pytest.fixture(scope="module")
def tab():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        flags = ["--disable-background-networking", "--disable-gpu"]
        # Or else it renders pages of its own for an address bar that nobody sees.
        flags.append("--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI")
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        tab = browser.new_page(reduced_motion="reduce")
        tab.set_default_timeout(20_000)
        tab.troubles = []
        tab.on("pageerror", lambda error: tab.troubles.append(error))
        tab.on("console", lambda message: tab.troubles.append(message.text))
        tab.on("request", lambda to: to.is_navigation_request() or tab.troubles.append(to.url))
        yield tab
        browser.close()


@pytest.fixture
def show(tab):
    """Opens a page, which must raise no error and ask for no other file."""

    def show(page, width=1200):
        path = page if isinstance(page, Path) else page.save("page.html")
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(path.resolve().as_uri())
        return tab

    yield show
    troubles, tab.troubles = tab.troubles, []
    assert not troubles


@pytest.fixture(scope="module")
def spades(tmp_path_factory):
    return play("random", game="spades", out=tmp_path_factory.mktemp("spades"))


def step(tab):
    return int(tab.input_value("#slider"))


def cards(tab, within):
    return tab.locator(f"{within} [data-card]").evaluate_all("l => l.map(e => e.dataset.card)")


@pytest.mark.parametrize(
    "options",
    [
        {"game": "hearts", "rule": "pass=left"},
        {"game": "euchre"},
        {"game": "crazy-eights", "players": 2, "decks": 1},
        {"game": f"{ROOT}/docs/examples/games/briscola.py"},
        {"game": f"{ROOT}/tests/games/zoo.py::Cheat"},
    ],
    ids=lambda options: Path(options["game"]).name,
)
def test_a_seat_sees_its_own_view_and_no_more(show, options):
    run = play(**options)
    (game,) = transcripts(run, 1, None, retry=False, current=False, trust=False)
    tab, history = show(cardsim.watch(run, 1), width=360), game.end.history
    assert tab.evaluate(OVERFLOW) == 0
    seat = 1
    views, position, place = [], game.start.copy(), 0
    while place < len(history):
        views += [position.view(cardsim.Rng(0))] if position.turn == seat else []
        for _ in made_together(history, place):
            position.play(history[place].move)
            place += 1
    shown, known = set(), set(map(str, game.start.face_up()))
    for is_its_turn, hand, everything in tab.evaluate(SWEEP, seat):
        shown |= {*everything}
        if is_its_turn:
            view = views.pop(0)
            known |= set(map(str, view.hand))
            assert sorted(hand) == sorted(map(str, view.hand))
            assert not (shown - known) & set(map(str, view.unseen))
    assert not views


def test_the_table_has_the_bids_the_trumps_and_the_trick(show, spades):
    tab, told = show(cardsim.watch(spades, 0)), cardsim.replay(spades, 0).iloc[0]
    assert sorted(cards(tab, '[data-seat="2"]')) == sorted(told["hands"][2])
    tab.fill("#slider", "8")
    for seat, bid in told["moves"][:4]:
        assert bid.replace(":", " ") in tab.inner_text(f'[data-seat="{seat}"] .tags')
    assert sorted(cards(tab, ".middle")) == sorted(card for _, card in told["moves"][4:8])
    assert tab.locator(".facts .word").text_content().strip() == "spades"
    assert "takes it" in tab.text_content("#spoken")
    assert tab.get_by_role("img", name="queen of hearts").count() >= 1


def test_the_keys_the_mouse_and_a_swipe(show, spades):
    tab = show(cardsim.watch(spades, "0-1"))
    for key, reached in [("ArrowLeft", 0), ("End", 57), ("ArrowLeft", 56), ("PageUp", 52)]:
        tab.keyboard.press(key)
        assert step(tab) == reached
    for name, reached in [("Rewind to the start", 0), ("Step forward", 1)]:
        tab.get_by_role("button", name=name).click()
        assert step(tab) == reached
    tab.mouse.move(400, 300)
    tab.mouse.down()
    tab.mouse.move(300, 300)
    tab.mouse.up()
    assert step(tab) == 2
    tab.keyboard.press("v")
    assert len(cards(tab, ".hand")) == 13
    tab.keyboard.press("]")
    assert (tab.input_value("#game"), step(tab)) == ("1", 0)
    tab.select_option("#speed", "5")
    tab.fill("#slider", "55")
    tab.get_by_role("button", name="Play").click()
    assert "win" in tab.inner_text(".result")
    assert tab.get_attribute("#play", "aria-label") == "Play"


def test_a_review_marks_the_mistakes_and_the_better_card(show):
    run = play("highest-card", players=2, hand_size=4, games=16)
    told = cardsim.replay(run, "0-15", review=0)
    game, mistakes = next((n, found) for n, found in enumerate(told["review"]) if found)
    tab = show(cardsim.watch(run, game, review=0))
    marked = []
    for button in tab.locator("#jumps button").all():
        button.click()
        marked.append([tab.get_attribute(f".card.{k}", "data-card") for k in ("played", "better")])
    assert sorted(marked) == sorted([each["played"], each["better"]] for each in mistakes)
    tab.select_option("#view", "1")
    assert tab.locator(".note, #jumps button").count() == 0


def test_names_and_errors_stay_text(show):
    class Rude(cardsim.TrickPlayer):
        def lead(self, view):
            raise ValueError(NAMES[0] + NAMES[3])

    (shot,) = cardsim.watch(play(Rude, on_fault="forfeit", hand_size=2), 0).games
    shot.names, shot.title = NAMES, NAMES[0]
    tab = show(Page(NAMES[0], [shot]), width=320)
    tab.locator("#jumps button").first.click()
    assert NAMES[0] in tab.inner_text(".note")
    assert {each.get_attribute("title") for each in tab.locator(".who bdi").all()} == {*NAMES}
    assert (tab.title(), tab.inner_text("#title")) == (f"cardsim: {NAMES[0]}", NAMES[0])
    assert (tab.locator("img").count(), tab.evaluate(OVERFLOW)) == (0, 0)


def test_several_in_a_notebook_keep_apart(show, spades):
    Path("notebook.html").write_text("<!DOCTYPE html><style>svg, button { display: none }</style>")
    tab = show(Path("notebook.html"))
    add = "html => document.body.append(document.createRange().createContextualFragment(html))"
    for game in (0, 1):
        tab.evaluate(add, cardsim.watch(spades, game)._repr_html_())
    tab.locator("#next").last.click()
    tab.keyboard.press("ArrowRight")
    assert [each.input_value() for each in tab.locator("#slider").all()] == ["0", "2"]


def test_a_comparison_shows_where_the_two_parted(show):
    run = cardsim.compare("card-counter", "W" * 60 + "=random-follow", seed=1, workers=1)
    tab, example = show(cardsim.report(run)), run.examples[1]
    tab.click('a[href="#watch-2"]')
    assert step(tab) == example["move"]
    assert cards(tab, ".laid.latest") == [example["a"], example["b"]]
    left, right = (each.bounding_box() for each in tab.locator(".felt").all())
    assert (left["y"], left["x"] + left["width"] < right["x"]) == (right["y"], True)
    tab.set_viewport_size({"width": 360, "height": 800})
    assert tab.evaluate(OVERFLOW) == 0


def test_a_report_fits_a_phone_and_a_desktop(show):
    labels = ["<script>", "=1+1", "a,b", "Zoë", "$x^$", "_牌"]
    labels += [f"a-rather-long-name-{n}" for n in range(34)]
    tab = show(cardsim.report(play(*(f"{label}=random-follow" for label in labels), games=160)))
    assert sorted(tab.locator("#ranking bdi").all_text_contents()) == sorted(labels)
    assert tab.locator("a[href^='#watch']").count() == 3
    for width in (360, 1200):
        tab.set_viewport_size({"width": width, "height": 800})
        charts = "[...document.images].filter(each => each.naturalWidth && each.width > 280).length"
        assert (tab.evaluate(OVERFLOW), tab.evaluate(charts)) == (0, 5)
