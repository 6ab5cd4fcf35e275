import type { Tool } from '@vscode-mcp/api';
import { defineTool, Optional } from '@vscode-mcp/base';
import { lines } from '../../common/text';
import type { Debugging } from '../debugging';
import { reportEnd } from '../report/end';
import { otherSessions } from '../report/state';
import { clearBreakpoints } from './breakpoints';
import { SessionInput } from './inputs';

class StopInput extends SessionInput {
  @Optional('boolean', "Every session, the user's too.")
  all?: boolean;

  @Optional('boolean', 'Also removes the breakpoints that agents set.')
  clear_breakpoints?: boolean;
}

export function stopTool({ runs, breakpoints, launcher }: Debugging): Tool {
  return defineTool({
    name: 'debug_stop',
    description: 'Ends a debug session: a launched program is killed, an attached one runs on.',
    effect: 'write',
    input: StopInput,

    prepare({ all, debug_session, clear_breakpoints }, { client }) {
      const chosen = all ? runs.live : [runs.find(client, debug_session)?.run ?? []].flat();
      const labels = launcher
        .withCompanions(chosen)
        .map((run) => run.labelFor(client))
        .join(', ');
      const clearing = clear_breakpoints && 'Remove the breakpoints that agents set';
      return {
        plan: chosen,
        target: chosen.length > 0 ? `debug session ${labels}` : undefined,
        summary: lines('Stop debugging', clearing),
      };
    },

    async run({ clear_breakpoints }, call, chosen) {
      const wasLive = chosen.some((run) => !run.ended);
      const stopped = await launcher.stop(chosen);
      const stuck = stopped.find((run) => !run.ended);
      if (stuck) {
        throw new Error(
          `The debugger of ${stuck.label} does not end. Ask the user to reload the window.`,
        );
      }
      const reports = stopped
        .filter((run) => !run.endReported)
        .map((run) => reportEnd(run, breakpoints.list(), call));
      return lines(
        ...reports,
        !wasLive &&
          (runs.live.length === 0
            ? 'No debug session is running.'
            : 'That session had already ended.'),
        stopped[0] && otherSessions(runs, call.client, stopped[0]),
        clear_breakpoints && (await clearBreakpoints(breakpoints, call.client)),
      );
    },
  });
}
