import type { Tool } from '@vscode-mcp/api';
import type { Debugging } from '../debugging';
import { breakpointsTool } from './breakpoints';
import { controlTool } from './control';
import { outputTool } from './output';
import { startTool } from './start';
import { stateTool } from './state';
import { stopTool } from './stop';
import { traceTool } from './trace';

export function debugTools(debugging: Debugging): Tool[] {
  return [traceTool, breakpointsTool, startTool, controlTool, stateTool, outputTool, stopTool].map(
    (tool) => tool(debugging),
  );
}
