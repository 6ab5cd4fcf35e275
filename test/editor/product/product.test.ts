import { PROVIDERS } from '../../reference/product';
import { Editor } from '../../rig/editor';
import { slow } from '../../rig/slow';
import { scratch } from '../../rig/support';
import hooks from './hooks';
import jobs, { PROJECT } from './jobs';
import reference from './reference';
import safety from './safety';
import setUp from './set-up';
import view from './view';

describe('the whole product, in the editor', function () {
  this.timeout(180_000);
  const rig = { editor: undefined, window: undefined };

  before(async () => {
    rig.editor = await Editor.start({ extensions: PROVIDERS });
    rig.window = await rig.editor.open(scratch(PROJECT, 'shop'));
  });
  after(() => rig.editor?.stop());

  describe('the reference', () => reference(rig));
  describe('setting up', () => setUp(rig));
  describe('what runs and is read unasked', () => safety(rig));
  slow(() => {
    describe('three jobs, by the command line alone', () => jobs(rig));
    describe("an agent's hooks", () => hooks(rig));
    describe('the side bar', () => view(rig));
  });
});
