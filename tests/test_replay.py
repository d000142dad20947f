"""`replay --json` and `cardsim games`, for games with more to them than cards."""

import pytest

import cardsim
from cardsim.games import GAMES


def replayed(game, **options):
    run = cardsim.tournament("random", game=game, games=1, seed=1, workers=1, **options)
    return cardsim.replay(run, 0).iloc[0].to_dict()


def test_a_deal_of_euchre_shows_where_every_card_is():
    data = replayed("euchre")
    assert [len(data["table"]), len(data["stock"]), *map(len, data["hands"])] == [1, 3, 5, 5, 5, 5]
    assert data["first"] == (data["dealer"] + 1) % 4
    assert "deals" not in data


def test_a_match_has_its_deals():
    data = replayed("hearts", rule="to=50")
    deals = data["deals"]
    assert [deal["passing"] for deal in deals[:2]] == [1, 3]
    assert [move for deal in deals for move in deal["moves"]] == data["moves"]
    totals = [sum(deal["scores"][seat] for deal in deals) for seat in range(4)]
    assert totals == deals[-1]["totals"] == data["scores"]
    for seat, move in deals[1]["moves"][:12]:
        assert move.removeprefix("give:") in deals[1]["hands"][seat]


def test_the_games_are_listed(cli):
    assert cardsim.list_games()["game"].tolist() == list(GAMES)
    assert cardsim.list_games("tricks", rule="teams=true")["players"][0][:2] == [2, 4]
    page = cli("games", "euchre", "--rule", "to=10").stdout
    for part in ["reached 10", "Players: 4", "stick=true|false", "go_alone(view)", "EuchrePlayer"]:
        assert part in page
    with pytest.raises(cardsim.UsageError, match="Did you mean hearts"):
        cardsim.list_games("harts")
