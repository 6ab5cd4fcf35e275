import { until } from '../../rig/support';

/** The editor reads extensions' walkthroughs only after the first has been asked for. */
export async function openWalkthrough(window) {
  const steps = window.page.locator('.getting-started-step[data-step-id^="vscode-mcp"]');
  await until('the walkthrough', async () => {
    await window.command('workbench.action.closeAllEditors');
    await window.command('workbench.action.openWalkthrough', 'vscode-mcp.host#start');
    return (await steps.count()) > 0;
  });
}
