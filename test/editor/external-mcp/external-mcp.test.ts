import { slow } from '../../rig/slow';
import { consentTests } from './consent';
import { Desk } from './desk';
import { faultTests } from './faults';
import { forwardingTests } from './forwarding';
import { ownFileTests } from './own-files';
import { personTests } from './person';
import { signInTests } from './sign-in';

describe('external servers in the editor', () => {
  const desk = new Desk();
  before(() => desk.open());
  after(() => desk.editor?.stop());

  slow(() => ownFileTests(desk));
  consentTests(desk);
  forwardingTests(desk);
  slow(() => personTests(desk));
  slow(() => signInTests(desk));
  // Last, because it ends by closing the window.
  faultTests(desk);
});
