// A bot for any of the games, speaking JSON lines. Try it: inarow-bot check examples/stdio_bot.js
// It plays as near to the centre as it can. console.error is safe for debugging.

const readline = require("node:readline");

function legalCells({ board, rules }) {
  const isEmpty = (cell) => board[cell - 1] === ".";
  const cells = Array.from(board, (_, index) => index + 1);
  return cells.filter((cell) => isEmpty(cell) && !(rules.gravity && isEmpty(cell + rules.columns)));
}

function distanceFromCentre(cell, { columns, rows }) {
  const column = (cell - 1) % columns;
  const row = Math.floor((cell - 1) / columns);
  return Math.hypot(column - (columns - 1) / 2, row - (rows - 1) / 2);
}

function chooseCell(game) {
  const distance = (cell) => distanceFromCentre(cell, game.rules);
  return legalCells(game).sort((a, b) => distance(a) - distance(b))[0];
}

const send = (message) => console.log(JSON.stringify(message));

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  send({ type: "move", cell: chooseCell(JSON.parse(line)) });
});
send({ type: "hello" });
