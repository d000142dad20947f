// Draws cards, as SVG of 100 by 140. A card is its code, such as "QH", or null for a back.
// The shapes that they share are in player.html.

const SUITS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const RANKS = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

// The pips above the middle line are turned about to make those below it. Each is [x, y].
const pair = (y) => [
  [37, y],
  [63, y],
];
const PIPS = {
  2: { mirrored: [[50, 32]] },
  3: { mirrored: [[50, 32]], single: [[50, 70]] },
  4: { mirrored: pair(32) },
  5: { mirrored: pair(32), single: [[50, 70]] },
  6: { mirrored: pair(32), single: pair(70) },
  7: { mirrored: pair(32), single: [...pair(70), [50, 51]] },
  8: { mirrored: [...pair(32), [50, 51]], single: pair(70) },
  9: { mirrored: [...pair(28), ...pair(56)], single: [[50, 70]] },
  T: { mirrored: [...pair(28), ...pair(56), [50, 42]] },
};

const rankOf = (code) => code[0].replace("T", "10");
const nameOf = (code) => `${RANKS[code[0]] ?? code[0]} of ${SUITS[code[1]]}`;

const pip = (suit, [x, y], size) =>
  `<use href="#${suit}" x="${x - size / 2}" y="${y - size / 2}" width="${size}" height="${size}"/>`;

function face(code) {
  const [rank, suit] = code;
  const { mirrored = [], single = [] } = PIPS[rank] ?? {};
  const pips = (places) => places.map((place) => pip(suit, place, 21)).join("");
  const narrow = rank === "T" ? 'textLength="24" lengthAdjust="spacingAndGlyphs"' : "";
  const court = "JQK".includes(rank) ? `<use href="#${rank}"/>` : "";
  const index = `<text x="14.5" y="27" ${narrow}>${rankOf(code)}</text>${pip(suit, [14.5, 42], 19)}`;
  const half = court + index + pips(mirrored);
  const middle = rank === "A" ? pip(suit, [50, 70], suit === "S" ? 56 : 44) : pips(single);
  return `<use href="#${court ? "court" : "blank"}"/>${half}${middle}
    <g transform="rotate(180 50 70)">${half}</g>`;
}

const drawn = new Map();

function drawing(key, markup) {
  if (!drawn.has(key)) {
    const holder = document.createElement("template");
    holder.innerHTML = markup();
    drawn.set(key, holder.content.firstChild);
  }
  return drawn.get(key).cloneNode(true);
}

// Only what passes these tests is ever put into markup.
const isSuit = (code) => /^[CDHS]$/.test(code);
const isCard = (code) => /^[2-9TJQKA][CDHS]$/.test(code);

const cardImage = (code) =>
  drawing(code, () =>
    isCard(code)
      ? `<svg class="card ${code[1]}" viewBox="0 0 100 140" role="img" aria-label="${nameOf(code)}"
          data-card="${code}">${face(code)}</svg>`
      : '<svg class="card back" viewBox="0 0 100 140" aria-hidden="true"><use href="#back"/></svg>',
  );

// A card or a suit in a line of text.
const cardWord = (code) =>
  drawing(`word ${code}`, () => {
    const suit = code.at(-1);
    const sign = `<svg aria-hidden="true"><use href="#${suit}"/></svg>`;
    if (isSuit(code)) return `<b class="word ${suit}">${sign} ${SUITS[suit]}</b>`;
    if (!isCard(code)) return "?";
    return `<b class="word ${suit}" role="img" aria-label="${nameOf(code)}"
      data-card="${code}">${rankOf(code)}${sign}&NoBreak;</b>`;
  });
