import { Client } from '@colyseus/sdk';

// Opens a room with two players and returns send(seat, col), which has a method to leave.
// onMove(seat, col, result) fires when `seat` sees its opponent's move.
export async function openRoom({ port }, onMove, fail) {
  const client = new Client(`ws://127.0.0.1:${port}`);

  let isLeaving = false;

  async function sit(seat, joining) {
    const room = await joining;
    room.onMessage('e', (why) => fail(`move rejected: ${why}`));
    room.onDrop(() => fail('connection dropped'));
    room.onLeave(() => isLeaving || fail('connection closed'));
    room.onMessage('m', ([mover, col, result]) => mover !== seat && onMove(seat, col, result));
    return room;
  }

  const first = await sit(0, client.create('connect4'));
  const players = [first, await sit(1, client.joinById(first.roomId))];
  const send = (seat, col) => players[seat].send('m', col);
  send.leave = () => ((isLeaving = true), Promise.all(players.map((room) => room.leave())));
  return send;
}
