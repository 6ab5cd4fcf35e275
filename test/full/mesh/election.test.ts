import { electionTests } from '../../protocol/mesh/election';
import { siteForEachTest } from '../../rig/site';

describe('election and failover at size, with real processes', () => {
  electionTests(siteForEachTest(), { crowd: 50, failovers: 100 });
});
