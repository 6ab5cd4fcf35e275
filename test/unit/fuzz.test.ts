// A seeded slice of `npm run fuzz`.
import fc from 'fast-check';
import { PARSERS, propertiesOf } from '../fuzz/parsers';

for (const parser of PARSERS) {
  describe(`any input: ${parser}`, () => {
    for (const [name, property] of propertiesOf(parser))
      it(name, () => fc.assert(property, { seed: 1, numRuns: process.env.VSMCP_QUICK ? 25 : 200 }));
  });
}
