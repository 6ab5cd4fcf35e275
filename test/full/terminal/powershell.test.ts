import assert from 'node:assert/strict';
import { powershell } from '../../../scripts/lib/programs';
import { describeShell } from '../../editor/terminal/cases';
import { changedHistories } from '../../editor/terminal/shells';
import { useEditor } from '../../editor/terminal/start';

describe('terminals, in PowerShell', () => {
  let program, env;
  before(function () {
    this.timeout(900_000);
    ({ program, env } = powershell());
  });
  const context = useEditor();

  for (const engine of ['shell', 'pty'])
    describeShell('pwsh', engine, () => ({ ...context, program, env }));

  describe('afterwards', () => {
    it("has left the person's history as it was", () => {
      assert.deepEqual(changedHistories(context.home), []);
    });
  });
});
