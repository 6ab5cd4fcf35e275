import type { Tool } from '@vscode-mcp/api';
import type { Debugging } from '../debugging';
import { Launcher } from '../launch/launcher';
import { taskTool } from '../tasks/tool';
import { testsTool } from '../tests/tool';
import { breakpointsTool } from './breakpoints';
import { controlTool } from './control';
import { outputTool } from './output';
import { startTool } from './start';
import { stateTool } from './state';
import { stopTool } from './stop';
import { traceTool } from './trace';

export function debugTools(debugging: Debugging): Tool[] {
  const launcher = new Launcher(debugging);
  return [
    traceTool(debugging, launcher),
    breakpointsTool(debugging),
    startTool(debugging, launcher),
    controlTool(debugging, launcher),
    stateTool(debugging),
    outputTool(debugging),
    stopTool(debugging, launcher),
  ];
}

export function runTools({ tasks }: Debugging): Tool[] {
  return [testsTool(), taskTool(tasks)];
}
