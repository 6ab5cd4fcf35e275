import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { Site, windowProcessScript } from '../../rig/site';
import { scratch, until, writeFiles } from '../../rig/support';

// The remote machine is a network namespace with nothing but loopback. Its sshd runs over a pipe.
describe('a window on another machine, through ssh -R', () => {
  const namespace = `vsmcp-${process.pid}`;
  const remoteHome = scratch({}, 'remote-home');
  const keys = scratch();
  const sh = (script) =>
    execFileSync('sh', ['-ec', script], {
      encoding: 'utf8',
      env: { PATH: `${keys}:${process.env.PATH}` },
    });
  let site;

  function start(command, args, options = {}) {
    const child = spawn(command, args, { stdio: 'ignore', ...options });
    const exited = once(child, 'exit');
    const end = () => (child.kill('SIGKILL'), exited);
    site.defer(end);
    return { child, end };
  }

  before(async () => {
    assert.equal(process.getuid(), 0, 'This test makes a network namespace, so it needs root.');
    site = await Site.create();
    sh(`ip netns add ${namespace}; ip -n ${namespace} link set lo up; mkdir -p /run/sshd
        for key in host user; do ssh-keygen -q -t ed25519 -N '' -f ${keys}/$key; done`);
    site.defer(() => sh(`ip netns delete ${namespace}`));
    writeFiles(keys, {
      sshd_config: `HostKey ${keys}/host\nAuthorizedKeysFile ${keys}/user.pub\nStrictModes no\nUsePAM no\nSetEnv HOME=${remoteHome}\n`,
      ssh_config: `Host REMOTE
        ProxyCommand ip netns exec ${namespace} /usr/sbin/sshd -i -f ${keys}/sshd_config
        IdentityFile ${keys}/user
        UserKnownHostsFile ${keys}/known
        StrictHostKeyChecking accept-new
        BatchMode yes
        LogLevel ERROR\n`,
      ssh: `#!/bin/sh\nexec /usr/bin/ssh -F ${keys}/ssh_config "$@"\n`,
    });
    fs.chmodSync(path.join(keys, 'ssh'), 0o700);
  });
  after(() => site?.dispose());

  it('joins by the steps that pair prints, runs its tools there, and rejoins after the tunnel drops', async () => {
    await site.spawn().joined();
    const [copyToken, forward] = (await site.cli(['pair'])).stdout.match(/^ +ssh .*$/gm);
    sh(copyToken);
    const openTunnel = () =>
      start('sh', ['-c', `exec ${forward}`], { env: { PATH: `${keys}:${process.env.PATH}` } });
    const tunnel = openTunnel();

    const label = 'llm [SSH: build-box]';
    const options = {
      home: path.join(remoteHome, '.vscode-mcp'),
      folders: [remoteHome],
      label,
      settings: { port: site.port, mode: 'client-only' },
    };
    start(
      'ip',
      [
        'netns',
        'exec',
        namespace,
        process.execPath,
        windowProcessScript(),
        JSON.stringify(options),
      ],
      {
        env: { PATH: process.env.PATH, HOME: remoteHome },
        stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      },
    );

    const agent = await site.hubAgent();
    const isListed = async () => (await site.cli(['windows'])).stdout.includes(label);
    await until('the remote window', isListed);
    assert.equal(await agent.text('home', { session_id: label }), remoteHome);
    assert.equal(await (await site.bridge()).text('home', { session_id: label }), remoteHome);
    assert.ok(!fs.existsSync(path.join(options.home, 'hub-token')));

    assert.match(
      await agent.error('hang', { session_id: label }, { onprogress: () => tunnel.end() }),
      /may have run/,
    );
    await until('it to leave', async () => !(await isListed()));
    await until(
      'the forwarded port to close',
      () => !sh(`ip netns exec ${namespace} ss -Hltn sport = :${site.port}`),
    );
    openTunnel();
    await until('it to rejoin', isListed);
    assert.equal(await agent.text('home', { session_id: label }), remoteHome);
  });
});
