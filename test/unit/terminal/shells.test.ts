import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { looksLikePrompt, offersKey } from '../../../providers/terminal/src/input-watch';
import { asPaste, keysOf } from '../../../providers/terminal/src/keys';
import { MAX_BUFFER_LINES, readSettings } from '../../../providers/terminal/src/settings';
import { defaultShell, findShell } from '../../../providers/terminal/src/shells/find-shell';
import { MarkerScanner } from '../../../providers/terminal/src/shells/markers';
import { posixOnly } from '../../rig/platform';
import { root, scratch } from '../../rig/support';

describe('terminal markers', () => {
  it('are not waited for without end', () => {
    const endless = `\x1b]633;${'x'.repeat(9000)}`;
    assert.deepEqual(new MarkerScanner('key').scan(endless), [endless]);
  });
});

describe('keys sent to a terminal', () => {
  for (const [text, keys] of [
    ['yes', 'yes\r'],
    ['', '\r'],
    ['a\nb\n', 'a\rb\r'],
    ['\x03', '\x03'],
    ['\\x03', '\x03'],
    ['\\u0004\\x04', '\x04\x04'],
    ['last\\x04', 'last\x04'],
    ['\\x1b[A', '\x1b[A'],
    ['\\x1b:wq', '\x1b:wq\r'],
    ["printf '\\x1b[1m'", "printf '\\x1b[1m'\r"],
  ]) {
    it(JSON.stringify(text), () => assert.equal(keysOf(text, true), keys));
  }

  it('are pasted where they are lines for a program, or hold a tab', () => {
    const paste = (text) => `\x1b[200~${text}\x1b[201~\r`;
    assert.equal(asPaste('a\rb\r', 'program'), paste('a\rb'));
    assert.equal(asPaste('def f():\r  pass\r', 'program'), paste('def f():\r  pass\r'));
    assert.equal(asPaste('cat <<E\r\ta\rE\r', 'shell'), paste('cat <<E\r\ta\rE'));
    assert.equal(asPaste('python3\r1 + 1\r', 'shell'), 'python3\r1 + 1\r');
    for (const keys of ['one line\r', 'a\rb\x04', 'a\r\x1b[201~b\r'])
      assert.equal(asPaste(keys, 'program'), keys);
  });

  it('gets no Enter when asked', () => assert.equal(keysOf('q', false), 'q'));
});

describe('a prompt, where the system does not tell', () => {
  it('is an unfinished line that asks', () => {
    const asks = ['Password: ', 'Go on? [Y/n] ', '>>> ', 'me@box:~$ ', '(Pdb) ', '? Pick one'];
    const works = ['Password:\n', 'Compiling...', ' 42%', '[3/10] ', '[=====>   ] 3/10', ''];
    assert.deepEqual([...asks, ...works].filter(looksLikePrompt), asks);
  });

  it('is a last line that offers a key', () => {
    const offers = [
      'press h to show help, press q to quit\n',
      ' › Press Enter to trigger a test run.\n',
      'Press any key to go on',
    ];
    const works = [
      'Press CTRL+C to quit\n',
      'press q to quit\nRERUN a.test.js\n',
      'express app to start\n',
    ];
    assert.deepEqual([...offers, ...works].filter(offersKey), offers);
  });
});

posixOnly(() => {
  describe('finding a shell', () => {
    it('takes a profile, with its arguments and variables', () => {
      const profile = { path: ['/none', 'bash'], args: ['-l'], env: { A: '${env:HOME}', B: null } };
      const { args, env, integrates } = findShell('Login', { Login: profile });
      assert.deepEqual([args, env, integrates], [['-l'], { A: process.env.HOME, B: null }, true]);
    });

    it("starts the system's shell with the profile of its name, as macOS needs", () => {
      const profiles = { bash: { path: 'no-such-bash', args: ['-l'] } };
      const { path: file, args } = defaultShell([undefined, '/bin/bash'], profiles);
      assert.deepEqual([file, args], ['/bin/bash', ['-l']]);
    });

    it('expects no integration with arguments that the editor refuses', () => {
      assert.equal(findShell('x', { x: { path: 'bash', args: ['--norc'] } }).integrates, false);
    });

    it('takes a wrapper script, but not any program', () => {
      const folder = scratch({ wrapper: '#!/bin/sh\nexec dash', tool: '#!/usr/bin/python3' });
      for (const name of ['wrapper', 'tool']) fs.chmodSync(path.join(folder, name), 0o755);
      assert.equal(findShell(path.join(folder, 'wrapper'), {}).integrates, false);
      assert.throws(() => findShell(path.join(folder, 'tool'), {}), /not a supported shell.*bash/);
    });

    it('passes over a default that it cannot drive', () => {
      assert.match(defaultShell([undefined, process.execPath], {}).path, /bash$/);
    });
  });
});

describe('terminal settings', () => {
  it("fall back on the manifest's defaults", () => {
    const { properties } = require(path.join(root, 'providers/terminal/package.json')).contributes
      .configuration;
    const defaults = Object.entries<{ default }>(properties)
      .filter(([key]) => key !== 'vscode-mcp.shareTerminals')
      .map(([key, value]) => [key.replace('vscode-mcp.', ''), value.default]);
    for (const bad of [undefined, -1, 'many']) {
      assert.deepEqual(
        readSettings(() => bad),
        Object.fromEntries(defaults),
      );
    }
  });

  it('bound the lines kept', () => {
    for (const lines of [MAX_BUFFER_LINES, MAX_BUFFER_LINES + 1]) {
      assert.equal(readSettings(() => lines).outputBufferLines, MAX_BUFFER_LINES);
    }
  });
});
