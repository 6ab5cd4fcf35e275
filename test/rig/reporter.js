const { reporters } = require('mocha');

const END_MS = 60_000;

/** The spec reporter, with each failure's reason as it happens, and closing on one plain line. */
module.exports = class extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.on('fail', (_test, error) =>
      console.log(String(error.stack).split('\n').slice(0, 25).join('\n').replace(/^/gm, '  | ')),
    );
  }

  epilogue() {
    super.epilogue();
    console.log(`${this.stats.passes} passed, ${this.stats.failures} failed`);
    setTimeout(() => {
      console.error(`Something is still open: ${process.getActiveResourcesInfo().join(', ')}`);
      process.exit(1);
    }, END_MS).unref();
  }
};
