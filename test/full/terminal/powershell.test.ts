import assert from 'node:assert/strict';
import path from 'node:path';
import { condaPackage } from '../../../scripts/lib/programs';
import { describeShell } from '../../editor/terminal/cases';
import { changedHistories } from '../../editor/terminal/shells';
import { useEditor } from '../../editor/terminal/start';

describe('terminals, in PowerShell', () => {
  let program, env;
  before(function () {
    this.timeout(900_000);
    const prefix = condaPackage('powershell', '7.6.6', 'pwsh');
    program = path.join(prefix, 'bin/pwsh');
    env = {
      DOTNET_ROOT: path.join(prefix, 'lib/dotnet'),
      DOTNET_CLI_TELEMETRY_OPTOUT: '1',
      POWERSHELL_TELEMETRY_OPTOUT: '1',
      POWERSHELL_UPDATECHECK: 'Off',
    };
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
