// A bot for both games. Try it with: cardsim tournament "exec:node bot.js" default
const readline = require("node:readline");

const RANKS = "23456789TJQKA";
const rank = (card) => RANKS.indexOf(card[0]);

// Each takes the message and returns one of its legal moves, which run from low to high.
const decisions = {
  lead: ({ legal }) => legal.at(-1),
  follow: ({ legal, winning }) => legal.find((card) => rank(card) > rank(winning)) ?? legal[0],
  discard: ({ legal }) => legal[0],
  play: ({ legal }) => legal.find((move) => move !== "draw" && move[0] !== "8") ?? legal[0],
  name_suit: ({ hand }) => hand.at(-1)[1],
};

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  const reply =
    message.type === "hello" ? { protocol: 1 } : { move: decisions[message.decision](message) };
  // Standard output is for replies alone. Log with console.error.
  console.log(JSON.stringify(reply));
});
