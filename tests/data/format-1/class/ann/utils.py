def pick(cards, end):
    return cards[end]
