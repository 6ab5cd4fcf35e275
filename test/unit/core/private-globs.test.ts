import assert from 'node:assert/strict';
import { privateMatcher } from '../../../core/src/window/files/private-globs';
import { PRIVATE_BY_DEFAULT } from '../../rig/rules';

describe('private files', () => {
  const isPrivate = privateMatcher(PRIVATE_BY_DEFAULT);

  it('are environment files, keys and everyday credentials by default', () => {
    const secret = [
      ...[
        '.env',
        '/p/.env.local',
        '/p/.hid/prod.env',
        '/h/.ssh/id_rsa',
        'C:\\p\\TLS.PEM',
        '../.env',
      ],
      ...[
        '/h/.ssh/config',
        '/h/.aws/credentials',
        '/h/.aws',
        '/h/.npmrc',
        '/h/.netrc',
        '/h/_netrc',
      ],
      ...['/h/.docker/config.json', '/p/secrets.yaml', '/h/.kube/config', '/h/.git-credentials'],
      ...['/h/.config/gh/hosts.yml', '/h/.cargo/credentials.toml', '/h/.claude/.credentials.json'],
      ...['/h/.codex/auth.json', '/h/.zsh_history', '/p/terraform.tfstate', '/proc/12/environ'],
    ];
    assert.deepEqual(
      secret.filter((file) => !isPrivate(file)),
      [],
    );
    const plain = [
      ...['/p/env.ts', '/p/key.ts', '/h/.envs/p/a.py', '/p/.env.example', '/p/.env.local.sample'],
      ...['/p/config.json', '/p/credentials/tls.go', '/p/src/credentials.ts', '/p/auth.json'],
    ];
    assert.deepEqual(plain.filter(isPrivate), []);
  });

  it('take a glob in any of the usual forms', () => {
    for (const glob of [
      'secrets/**',
      'secrets/',
      './secrets/*',
      '**/secrets/*',
      '/p/secrets/*',
      '~/secrets/',
    ]) {
      assert.ok(privateMatcher([glob])('/p/secrets/a.txt'), glob);
      assert.ok(!privateMatcher([glob])('/p/src/a.txt'), glob);
    }
    assert.ok(!privateMatcher([])('.env') && !privateMatcher(['', '!'])('.env'));
  });

  it('go by the last glob that matches', () => {
    const own = privateMatcher([...PRIVATE_BY_DEFAULT, '!fixtures/*.pem', '.env.example']);
    assert.deepEqual(['/p/fixtures/a.pem', '/p/a.pem', '/p/.env.example'].map(own), [
      false,
      true,
      true,
    ]);
  });
});
