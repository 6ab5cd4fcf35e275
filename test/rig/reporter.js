const { reporters } = require('mocha');

/** The spec reporter, closing on one plain line. */
module.exports = class extends reporters.Spec {
  epilogue() {
    super.epilogue();
    console.log(`${this.stats.passes} passed, ${this.stats.failures} failed`);
  }
};
