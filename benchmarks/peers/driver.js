// Starts one peer's server on CPU 0, loads it, and prints one JSON line.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { CELLS, COLS, PLAYING, landing, outcome } from './connect4.js';

const PEERS = ['colyseus', 'boardgameio'];
const WARMUP_S = 2, SETTLE_S = 3, SETUP_CONCURRENCY = 50, SETUP_LIMIT_S = 60;
const TICKS_PER_S = Number(execFileSync('getconf', ['CLK_TCK']));

function fail(why) {
  console.error(`run: ${why}`);
  process.exit(1);
}

const { values: opts, positionals: [peer] } = parseArgs({
  allowPositionals: true,
  options: {
    rooms: { type: 'string' },
    seconds: { type: 'string', default: '5' },
    warmup: { type: 'string', default: String(WARMUP_S) },
    idle: { type: 'boolean' },
    games: { type: 'boolean' },
  },
});
const rooms = Number(opts.rooms ?? (opts.idle ? 2000 : 100));
const seconds = Number(opts.seconds), warmup = Number(opts.warmup);
if (!PEERS.includes(peer) || !Number.isInteger(rooms) || rooms < 1 || !(seconds > 0) || !(warmup >= 0)) {
  fail(`usage: node driver.js ${PEERS.join('|')} [--rooms N] [--seconds S] [--warmup S] [--idle | --games]`);
}
const { openRoom } = await import(`./${peer}-client.js`);
setTimeout(fail, (SETUP_LIMIT_S + warmup + seconds) * 1000, 'timed out');

const spawned = performance.now();
const server = spawn('taskset', ['-c', '0', process.execPath, `${peer}-server.js`], {
  env: { PATH: process.env.PATH, NODE_ENV: 'production' },
  stdio: ['ignore', 'pipe', 'inherit'],
});
server.on('exit', () => fail('the server exited'));
process.on('exit', () => server.kill('SIGKILL'));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => fail(signal));
const port = parseInt(await once(server.stdout, 'data'));
const probe = connect(port, '127.0.0.1');
await once(probe, 'connect');
const startupMs = performance.now() - spawned;
probe.end();

const proc = (file) => readFileSync(`/proc/${server.pid}/${file}`, 'utf8');
const rssKb = () => Number(proc('status').match(/VmRSS:\s+(\d+)/)[1]);
const round = (x, digits = 0) => Number(x.toFixed(digits));

function sample() {
  const stat = proc('stat').split(') ')[1].split(' ');
  const { user, system } = process.cpuUsage();
  return {
    wall: performance.now() / 1000,
    server: (Number(stat[11]) + Number(stat[12])) / TICKS_PER_S, // utime + stime
    driver: (user + system) / 1e6,
  };
}

let latencies = null; // one entry per move, only during the measured window

// Opens a room and returns the function that starts its closed loop.
// With `onLeft`, the players leave after one game.
async function table(index, onLeft) {
  const board = new Uint8Array(CELLS);
  let rng = Math.imul(index + 1, 0x9e3779b1), discs = 0, col, result, sentAt;

  function play(seat) {
    let cell;
    do { // xorshift32, redrawn until the column is legal
      rng ^= rng << 13, rng ^= rng >>> 17, rng ^= rng << 5;
      col = (rng >>> 0) % COLS;
    } while ((cell = landing(board, col)) < 0);
    board[cell] = seat + 1;
    result = outcome(board, cell, ++discs);
    if (result !== PLAYING) board.fill(0), (discs = 0);
    sentAt = performance.now();
    send(seat, col);
  }

  const send = await openRoom({ port }, (seat, seenCol, seenResult) => {
    latencies?.push(performance.now() - sentAt);
    if (seenCol !== col || seenResult !== result) fail('the server and the driver disagree');
    if (onLeft && result !== PLAYING) send.leave().then(onLeft);
    else play(seat);
  }, fail);
  return () => play(0);
}

async function openTables() {
  const starts = [];
  let next = 0;
  await Promise.all(Array.from({ length: SETUP_CONCURRENCY }, async () => {
    while (next < rooms) starts.push(await table(next++));
  }));
  return starts;
}

async function measureIdle() {
  await sleep(1000);
  const emptyKb = rssKb(), before = sample();
  await openTables();
  const after = sample();
  await sleep(SETTLE_S * 1000);
  return {
    rss_empty_mb: round(emptyKb / 1024, 1),
    kb_per_room: round((rssKb() - emptyKb) / rooms, 1),
    rooms_per_s: round(rooms / (after.wall - before.wall)),
    cpu_us_per_room: round(((after.server - before.server) * 1e6) / rooms),
    startup_ms: round(startupMs),
  };
}

async function measureLoad() {
  for (const start of await openTables()) start();
  await sleep(warmup * 1000);
  latencies = [];
  const before = sample();
  await sleep(seconds * 1000);
  const after = sample();
  const sorted = Float64Array.from(latencies).sort(), moves = sorted.length;
  if (!moves) fail('no moves were played');
  const spent = (key) => after[key] - before[key];
  return {
    moves_per_s: round(moves / spent('wall')),
    cpu_us_per_move: round((spent('server') * 1e6) / moves, 1),
    p50_ms: round(sorted[Math.floor(moves * 0.5)], 3),
    p99_ms: round(sorted[Math.floor(moves * 0.99)], 3),
    server_cpu: round(spent('server') / spent('wall'), 2),
    driver_cpu: round(spent('driver') / spent('wall'), 2),
  };
}

async function measureGames() {
  let started = 0, finished = 0;
  for (let lane = 0; lane < rooms; lane++) {
    (async () => {
      for (;; finished++) await new Promise((left) => table(started++, left).then((start) => start()));
    })();
  }
  await sleep(warmup * 1000);
  const before = sample(), finishedBefore = finished;
  await sleep(seconds * 1000);
  const games = finished - finishedBefore;
  return { cpu_us_per_game: round(((sample().server - before.server) * 1e6) / games) };
}

const figures = await (opts.idle ? measureIdle() : opts.games ? measureGames() : measureLoad());
process.stdout.write(JSON.stringify({ peer, rooms, ...figures }) + '\n', () => process.exit(0));
