// The replay. The address holds what is shown, so any game can be linked to: #bot=3&game=17.
// Names reach the page only as text nodes.
"use strict";
const byId = (id) => document.getElementById(id);
const { names, columns, rows, gravity, opening, moveNames, games } = JSON.parse(byId("data").text);
const STEP_MS = 500;
let game, ply, timer;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showPly(wanted) {
  ply = Math.max(0, Math.min(game.moves.length, wanted));
  const cells = byId("board").children;
  for (const cell of cells) cell.className = "";
  game.moves.slice(0, ply).forEach((cell, n) => (cells[cell - 1].className = n % 2 ? "O" : "X"));
  if (ply) cells[game.moves[ply - 1] - 1].classList.add("last");
  if (ply === game.moves.length) for (const cell of game.line) cells[cell - 1].classList.add("line");
  [...byId("moves").children].forEach((move, n) => (move.ariaCurrent = n + 1 === ply));
  byId("board").ariaLabel = `The board after ${ply} of ${game.moves.length} moves`;
  byId("ply").value = ply;
}

function pause() {
  timer = clearInterval(timer);
  byId("play").textContent = "Play";
}

function goTo(wanted) {
  pause();
  showPly(wanted);
}

function playOrPause() {
  if (timer) return pause();
  if (ply === game.moves.length) showPly(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => (ply + 1 < game.moves.length ? showPly : goTo)(ply + 1), STEP_MS);
}

function showGame(number) {
  game = games[number - 1];
  byId("x").textContent = names[game.x - 1];
  byId("o").textContent = names[game.o - 1];
  byId("result").textContent = game.result;
  byId("source").textContent =
    `Game ${number} in games.jsonl.` + (opening ? " The moves in italics were set for both." : "");
  byId("moves").replaceChildren(
    ...game.moves.map((cell, n) => {
      const properties = { className: n < opening ? "opening" : "", onclick: () => goTo(n + 1) };
      return element("button", properties, moveNames[cell - 1]);
    }),
  );
  byId("ply").max = game.moves.length;
  goTo(game.moves.length);
}

function listEntry(each, bot, against, isCurrent) {
  const isX = each.x === bot;
  const points = isX ? each.points : 1 - each.points;
  const word = each.forfeit && !points ? "Forfeit" : ["Lost", "Drew", "Won"][2 * points];
  return element(
    "a",
    { href: `#bot=${bot}&against=${against}&game=${each.number}`, ariaCurrent: isCurrent },
    element("b", { className: `s${4 * points}` }, word),
    element("bdi", {}, names[(isX ? each.o : each.x) - 1]),
    element("span", { className: "dim" }, `as ${isX ? "X" : "O"} · ${each.moves.length} moves`),
  );
}

function showAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const [wantedBot, against, number] = ["bot", "against", "game"].map((key) => +asked.get(key) || 0);
  const bot = wantedBot || games[number - 1]?.x || 1;
  const opponent = (each) => (each.x === bot ? each.o : each.o === bot ? each.x : 0);
  const listed = games
    .filter((each) => opponent(each) && (!against || opponent(each) === against))
    .sort((a, b) => opponent(a) - opponent(b));
  const chosen = listed.find((each) => each.number === number) ?? listed[0];
  byId("bot").value = bot;
  byId("against").value = against;
  const entries = listed.map((each) => listEntry(each, bot, against, each === chosen));
  byId("games").replaceChildren(...(entries.length ? entries : ["No games."]));
  showGame((chosen ?? game ?? games[0]).number);
  if (location.hash) byId(number ? "board" : "replay").scrollIntoView({ block: "nearest" });
}

if (games.length) {
  games.forEach((each, index) => (each.number = index + 1));
  for (const select of [byId("bot"), byId("against")]) {
    select.append(...names.map((name, index) => new Option(name, index + 1)));
    select.onchange = () => (location.hash = `bot=${byId("bot").value}&against=${byId("against").value}`);
  }
  const board = byId("board");
  board.className = gravity ? "gravity" : "";
  board.style.gridTemplateColumns = `repeat(${columns}, 1fr)`;
  board.style.maxWidth = `${Math.min(520, 110 * columns, (460 * columns) / rows)}px`;
  board.append(...moveNames.map((title) => element("div", { title })));
  byId("back").onclick = () => goTo(ply - 1);
  byId("forward").onclick = () => goTo(ply + 1);
  byId("play").onclick = playOrPause;
  byId("ply").oninput = (event) => goTo(+event.target.value);
  addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && !event.altKey && !event.target.matches?.("select, input")) goTo(ply + step);
  });
  // Choosing the same link again changes no address, and should still lead to the games.
  addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && showAddress());
  addEventListener("hashchange", showAddress);
  showAddress();
}
