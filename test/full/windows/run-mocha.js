// Runs on Node for Windows: the tests that a plan names, with a line of JSON for each.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { inspect } = require('node:util');

const [planFile, isChild] = process.argv.slice(2);
const { tests, report, without, env } = JSON.parse(fs.readFileSync(planFile, 'utf8'));
const note = (line) => fs.appendFileSync(report, `${JSON.stringify(line)}\n`);

if (isChild) {
  // Wine fails a connection whose keep-alive is set beforehand, as `fetch` does.
  require('node:net').Socket.prototype.setKeepAlive = function () {
    return this;
  };
  const { Mocha } = require('mocha');
  const mocha = new Mocha({ timeout: 90_000, reporter: class {}, grep: without, invert: true });
  const runner = mocha
    .addFile(tests)
    .run(() => {
      note({ passes: runner.stats.passes });
      process.exit();
    })
    .on('pass', (test) => note({ title: test.fullTitle(), ms: test.duration }))
    .on('fail', (test, error) => note({ title: test.fullTitle(), error: inspect(error) }));
} else {
  // The tests need streams that work. A pipe would be held open by any process that they leave.
  const log = `${report}.log`;
  spawnSync(process.execPath, [__filename, planFile, 'child'], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', fs.openSync(log, 'w')],
  });
  note({ stderr: fs.readFileSync(log, 'utf8') });
}
