import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import {
  lsofArguments,
  OwnUserGuard,
  pidInNetstat,
  uidInProcTable,
  uidsInLsof,
  userInTasklist,
} from '../../../core/src/protocol/endpoint/peer-user';
import { posixOnly } from '../../rig/platform';

describe('the user at the other end of a socket', () => {
  const connection = { peer: '127.0.0.1:50000', ours: '127.0.0.1:4000' };
  const row = (from, to, uid, inode = 777) =>
    `  12: ${from} ${to} 01 00000000:00000000 00:00000000 00000000 ${String(uid).padStart(5)}        0 ${inode} 1 0 20 4 30 10 -1\n`;
  const [peer, ours] = ['0100007F:C350', '0100007F:0FA0'];

  it("is, on Linux, that of the peer's row, and not of ours or of one with the same port", () => {
    const others = row(ours, peer, 1000) + row('0200007F:C350', ours, 1000);
    assert.equal(uidInProcTable(others, connection, 'LE'), undefined);
    assert.equal(uidInProcTable(others + row(peer, ours, 1001), connection, 'LE'), 1001);
    const mapped = (end) => `0000000000000000FFFF0000${end}`;
    assert.equal(uidInProcTable(row(mapped(peer), mapped(ours), 100000), connection, 'LE'), 100000);
    assert.equal(uidInProcTable(row('7F000001:C350', '7F000001:0FA0', 7), connection, 'BE'), 7);
  });

  it('is not root because the socket has been closed', () => {
    assert.equal(uidInProcTable(row(peer, ours, 0, 0), connection, 'LE'), undefined);
  });

  it("is, on macOS, that of each process that holds the peer's end", () => {
    const own = 'p10\nu501\nf20\nn127.0.0.1:4000->127.0.0.1:50000\n';
    assert.deepEqual(uidsInLsof(own, connection), []);
    const plain = 'p11\nu502\nf5\nn127.0.0.1:50000->127.0.0.1:4000\n';
    const mapped = 'p12\nu503\nf5\nn[::127.0.0.1]:50000->[::127.0.0.1]:4000\n';
    const longer = 'p13\nu504\nf5\nn127.0.0.1:50000->127.0.0.1:40001\n';
    assert.deepEqual(uidsInLsof(own + plain + mapped + longer, connection), [502, 503]);
  });

  it('is found on Windows through its process, in any language', () => {
    const listing = (last) =>
      [
        'Aktive Verbindungen',
        '  Proto  Lokale Adresse         Remoteadresse          Status           PID',
        '  TCP    127.0.0.1:4000         127.0.0.1:50000        HERGESTELLT      10',
        '  UDP    127.0.0.1:50000        127.0.0.1:4000                          11',
        `  TCP    127.0.0.1:50000        127.0.0.1:4000         ${last}`,
        '',
      ].join('\r\n');
    assert.equal(pidInNetstat(listing('HERGESTELLT      12'), connection), 12);
    assert.equal(pidInNetstat(listing('WARTEND          0'), connection), undefined);
    assert.equal(pidInNetstat('', connection), undefined);

    const task = (user) =>
      `\r\n"a, b.exe","12","Console","1","9,120 K","Unknown","${user}","0:00:01","x","PC\\ann"\r\n`;
    assert.equal(userInTasklist(task('PC\\bo b'), 12), 'PC\\bo b');
    assert.equal(userInTasklist(task('PC\\bob'), 13), undefined);
    assert.equal(userInTasklist(task('Nicht zutreffend'), 12), undefined);
    assert.equal(userInTasklist('INFO: No tasks are running.', 12), undefined);
  });

  describe('of a real connection', () => {
    let server, client, socket;
    beforeEach(async () => {
      await once((server = net.createServer().listen(0, '127.0.0.1')), 'listening');
      client = net.connect(server.address().port, '127.0.0.1');
      [socket] = await once(server, 'connection');
    });
    afterEach(() => [client.destroy(), socket.destroy(), server.close()]);

    it('is refused where the system does not say, or fails', async () => {
      for (const ask of [async () => undefined, () => Promise.reject(new Error('ENOENT'))])
        await assert.rejects(new OwnUserGuard(ask).assert(socket), /does not say which user/);
    });

    it('is looked for again if missed, and then remembered', async () => {
      const answers = [undefined, true, false];
      const guard = new OwnUserGuard(async () => answers.shift());
      await Promise.all([guard.assert(socket), guard.assert(socket)]);
      assert.deepEqual(answers, [false]);
    });

    posixOnly(() => {
      it('is read from what lsof prints', () => {
        const real = {
          peer: `127.0.0.1:${socket.remotePort}`,
          ours: `127.0.0.1:${socket.localPort}`,
        };
        const listing = execFileSync('lsof', lsofArguments(real), { encoding: 'utf8' });
        assert.deepEqual(uidsInLsof(listing, real), [process.geteuid()]);
      });
    });
  });
});
