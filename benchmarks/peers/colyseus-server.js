// Prints its port once it is listening.
import { Room, Server } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { CELLS, PLAYING, landing, outcome } from './connect4.js';

class Connect4Room extends Room {
  maxClients = 2;
  // Timed patches off. `null` would instead start a 60 Hz clock timer in every room.
  patchRate = 2 ** 31 - 1;
  seats = [];
  board = new Uint8Array(CELLS);
  discs = 0;
  turn = 0;
  result = PLAYING;

  onCreate() {
    this.onMessage('m', (client, col) => this.move(client, col));
  }

  onJoin(client) {
    this.seats.push(client);
  }

  move(client, col) {
    if (this.seats.length < 2 || client !== this.seats[this.turn]) return client.send('e', 'turn');
    if (this.result !== PLAYING) this.reset();
    const cell = landing(this.board, col);
    if (cell < 0) return client.send('e', 'column');
    const seat = this.turn;
    this.board[cell] = seat + 1;
    this.result = outcome(this.board, cell, ++this.discs);
    this.turn = 1 - seat;
    this.broadcast('m', [seat, col, this.result]);
  }

  reset() {
    this.board.fill(0);
    this.discs = 0;
    this.result = PLAYING;
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define('connect4', Connect4Room);
await server.listen(0, '127.0.0.1');
console.log(transport.server.address().port);
