"""Users' own games: what their authors subclass, and what makes a Game of that."""
