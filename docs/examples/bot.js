// A bot for every game. Try it with: cardsim tournament "exec:node bot.js" default
const readline = require("node:readline");

const isHigh = (card) => "KA".includes(card[0]);
const length = (hand, suit) => hand.filter((card) => card[1] === suit).length;

// Each takes the message and answers from its legal moves, which run from low to high.
const decisions = {
  lead: ({ legal }) => legal.at(-1),
  follow: ({ legal, winners }) => winners[0] ?? legal[0],
  discard: ({ legal }) => legal[0],
  give: ({ legal }) => legal.slice(-3),
  bid: ({ legal, hand }) => legal[hand.filter(isHigh).length] ?? legal.at(-1),
  call: ({ legal, hand }) => legal.find((move) => length(hand, move[5]) >= 3) ?? legal[0],
  bury: ({ legal }) => legal[0],
  go_alone: () => "together",
  play: ({ legal }) => legal.find((move) => move !== "draw" && move[0] !== "8") ?? legal[0],
  name_suit: ({ hand }) => hand.at(-1)[1],
  choose: ({ legal }) => legal[0], // In a game of your own, where the game sets their order.
};

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  const reply =
    message.type === "hello" ? { protocol: 1 } : { move: decisions[message.decision](message) };
  // Standard output is for replies alone. Log with console.error.
  console.log(JSON.stringify(reply));
});
