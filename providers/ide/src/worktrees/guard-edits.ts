import type { Tool } from '@vscode-mcp/api';
import { filesUnder, marker } from '@vscode-mcp/base';
import { resultBeforeRun } from '../inputs';
import { obstaclesTo } from './obstacles';

/** Their edits come from a server's view of the project. A rename has its own checks. */
const GUARDED = ['move_file', 'code_actions', 'organize_imports', 'fix_all'];

/** Has a tool refuse to edit a worktree about which the server cannot be believed. */
export function guardEdits(tool: Tool): Tool {
  if (!GUARDED.includes(tool.name)) return tool;
  return {
    ...tool,
    async prepare(input, context) {
      const plan = await tool.prepare!(input, context);
      const subject =
        typeof input.from === 'string' ? context.resolvePath(input.from) : plan.writes?.[0];
      const files = subject === undefined ? [] : await filesUnder(subject);
      const found = await obstaclesTo(resultBeforeRun(context), files);
      const obstacle = [...found.values()].find((it) => !it.explains);
      if (!obstacle) return plan;
      throw new Error(`Nothing was changed.\n${marker('not analysed', obstacle.reason)}`);
    },
  };
}
