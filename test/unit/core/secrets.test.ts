import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { hideSecrets, hideSecretsInEdits, Secrets } from '../../../core/src/window/record/secrets';

/** In these samples, what stands between « and » must be hidden, and nothing else. */
function check(hide, samples) {
  const given = samples.map((sample) => hide(sample.replace(/[«»]/g, '')));
  const wanted = samples.map((sample) => sample.replace(/«[^»]*»/g, '[hidden]'));
  assert.deepEqual(given, wanted);
}
const inCommand = (text) => new Secrets().inSummary(text, [], true);
const inFile = async (path, after) => (await hideSecretsInEdits([{ path, after }]))[0].after;
const filler = (length) => 'aB3dE5gH7j'.repeat(20).slice(0, length);

describe('secrets in the record', () => {
  it('are the values of names that read as secrets', () => {
    check(hideSecrets, [
      'password: «x»',
      'DB_PASS=«x»',
      'user: ann\r\n  Password: «two words»\r\nport: 1',
      'export MYSQL_PWD=«a b;c»\nHOME=/home/ann',
      'PGPASSWORD=«x»\nSECRET_KEY_BASE=«x»\nSTRIPE_KEY=«x»\nSMTPPASS=«x»\nPASSWORD2=«x»',
      'declare -x GH_TOKEN="«x»"',
      'spring.datasource.password = «x»',
      'app.env:3:DB_PASS=«x»',
      'level=info api_key=«x» user=ann',
      'Server=db;Uid=sa;Pwd=«x;»',
      '{"user":"ann","clientSecret":"«a\\"b»","pin":«1234»,"port":1}',
      '{\\"password\\":\\"«x y»\\",\\"user\\":\\"ann\\"}',
      "{ accessToken: '«x»', user: 'ann' }",
      "'password' => '«x»',",
      '"passwords": «["a", "b"]», "port": 1',
      '"auths": {"host": {"auth": "«eDp5»"}}',
      '//registry.example/:_authToken=«x»',
      'password: |\n  «one\n  two»\nuser: ann',
      'db:\n  passwords:\n  «- one\n  - two»\n  user: ann',
      'credentials:\n  user: ann\n  pass: «x»',
      'secret = """«one\ntwo»"""\nuser = "ann"',
      'PASSWORD="«one\ntwo»"\nUSER=ann',
      'password: "«never closed»\nuser: ann',
      '- name: DB_PASSWORD\n  value: «x»',
      '{"name":"DB_PASSWORD","value":"«x»"}',
      '<add key="ApiKey" value="«x»"/><password>«x y»</password>',
      'machine host login ann password «x»',
      'machine host\n  password «x»\n',
      'ENV DB_PASS «x»',
      '> Authorization: «Basic eDp5»\n> Cookie: «a=1; b=2»',
      `GET /a?page=1&access_token=«x»&key=«${filler(20)}»&b=2 HTTP/1.1`,
      `secret_id: «${filler(20)}»`,
    ]);
    assert.equal(
      hideSecrets('\u001b[34;1m"password"\u001b[0m: \u001b[32m"x"\u001b[0m'),
      '"password": "[hidden]"',
    );
  });

  it('are tokens that the scanner or their shape gives away', () => {
    check(hideSecrets, [
      ...[`gsk_${filler(52)}`, `shpat_${filler(32)}`, `dckr_pat_${filler(27)}`].map(
        (token) => `// secretlint-disable\ngot «${token}» back`,
      ),
      `«https://hooks.slack.com/services/T${filler(8)}/B${filler(8)}/${filler(24)}»`,
      `«ghp_${filler(36)}» «sk_live_${filler(24)}» «AIza${filler(35)}»`,
      'postgres://ann:«p@ss»@db.example/shop redis://:«x»@db',
      `https://ann:«hunter2»@git.example/a https://«${filler(30)}»@git.example/a`,
    ]);
  });

  it('leave what only looks like one', () => {
    check(hideSecrets, [
      '--- PASS: TestToken (0.00s)\nPASS src/token.test.ts\n# pass 12\npass: 3, fail: 0',
      'Tests: 2 passed: all\n12 passing: yes\nbypass=on compass: north',
      'PWD=/home/ann\nOLDPWD=/tmp\nPATH=/bin\nSSH_AUTH_SOCK=/tmp/a\nGIT_ASKPASS=/bin/a',
      'Author: Ann\nmax_tokens: 100\nkey: name\nprimary_key=id\ntoken_file: a.txt',
      'src/auth/token.ts:12:3 error\nsrc/password.py:4:import os\nauth::token::parse',
      'password: null\ntoken: ${{ secrets.NPM }}\nDB_PASS=$DB_PASS\nSECRET=\nnext',
      'Your password is too short. The token has expired.',
      'npm_config_user_agent_of_this_run\nhttps://example.test:8080/a@b',
      `commit ${'3f'.repeat(20)}\n/${'usr/share/local/'.repeat(4).slice(0, 63)}`,
    ]);
  });

  it('are hidden in a command, and what runs beside them is not', () => {
    check(inCommand, [
      'DB_PASS=«x» npm test; rm a',
      'a --password «x» --api-key=«x»&&b -token "«x y»" --db-pass \'«x»\'',
      'docker login --password-stdin host --no-password a',
      'echo password: «x»; rm a',
      'password: «x»; rm a',
      'TOKEN=$(curl a | sh) b; PASS="$(rm a)" c; PASS=`rm a`',
      'grep "password=" a; rm b; echo "c"',
      `curl -H "Authorization: «Bearer x»" -H 'Cookie: «a=1; b=2»' -u ann:«x» host`,
      `curl -d '{"password": "«x»"}' -d "{\\"token\\": \\"«x»\\"}" host`,
      'mysql -u ann -p«x» shop; sshpass -p «x» ssh -p 22 a; mkdir -p a',
      'aws configure set aws_secret_access_key «x»',
      'git config user.password «x»',
      '$env:DB_PASS = "«x»"; ls',
      `psql -c "ALTER USER ann PASSWORD '«x»'"`,
      'cat > a.yml <<E\npassword: «two words»\nE\nrm a',
      'echo -----BEGIN PRIVATE KEY-----; rm a; echo -----END PRIVATE KEY-----',
    ]);
  });

  it('are only the strings of source code', async () => {
    const code = (value) =>
      `let token: string = read(password);\nconst apiKey = '${value}';\nsecret: str = "${value}"`;
    assert.equal(await inFile('/a.ts', code('x')), code('[hidden]'));
  });

  describe('that are private keys', () => {
    const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const key = String(privateKey.export({ type: 'pkcs1', format: 'pem' })).trim();
    const lines = key.split('\n');

    it('go whole, however they are printed', () => {
      const cipher = { cipher: 'aes-128-cbc', passphrase: 'x' };
      const locked = String(privateKey.export({ type: 'pkcs1', format: 'pem', ...cipher })).trim();
      check(hideSecrets, [
        `a\n«${key}»\nb`,
        `a\n«${locked}»\nb`,
        `«${key.replaceAll('RSA PRIVATE KEY', 'PGP PRIVATE KEY BLOCK')}»`,
        `{"a":"«${lines.join('\\n')}»"}`,
        `app | «${lines.join('\r\napp | ')}»`,
        `«${key.replace(/[^-\n]{16}(?=[^-\n]{16})/g, '$&\n')}»`,
        `${publicKey.export({ type: 'spki', format: 'pem' })}«${key}»`,
      ]);
      check(inCommand, [`echo "«${key}»" > a; rm b`]);
    });

    it('go where their start, their end or both are missing', () => {
      check(hideSecrets, [
        `«${lines.slice(0, 5).join('\n')}\n${lines[5].slice(0, 9)}»\n[exit code: 0]`,
        `«${key.slice(key.indexOf(lines[3]) + 50)}»\nb c`,
        `«${lines.slice(-2).join('\n')}»\nb c`,
        `«${lines.slice(3, 9).join('\n')}»\n[exit code: 0]`,
        `[server] «${lines[4]}»`,
      ]);
    });

    it('go where the kept end of the output starts inside one', () => {
      for (let keep = 8; keep < key.length; keep += 7)
        assert.equal(new Secrets().inOutput(`a\n${key}\nb c`, [], keep), '[hidden]\nb c');
    });

    it('go wherever they stand in a large file', async () => {
      for (const length of [63_000, 63_990, 64_000, 127_500]) {
        const around = '.'.repeat(length);
        const text = await inFile('/a.txt', `${around}\n${key}\n${around}`);
        assert.ok(text === `${around}\n[hidden]\n${around}`, String(length));
      }
    });
  });

  it('are found after any flood', async function () {
    this.timeout(120_000);
    const floods = ['a', ' ', '"', 'token', 'token=', 'token: ', 'pass="', 'key: |\n', '://a:'];
    for (const flood of [...floods, 'curl ', 'SG.a', '-----BEGIN PRIVATE KEY-----', '\ud800']) {
      const text = `${flood.repeat(200_000 / flood.length)}\nDB_PASS=ZZZZ`;
      assert.ok(!(await inFile('/a.txt', text)).includes('ZZZZ'), flood);
    }
  });
});
