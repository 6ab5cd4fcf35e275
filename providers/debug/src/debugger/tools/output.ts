import type { Tool } from '@vscode-mcp/api';
import { defineTool, Optional } from '@vscode-mcp/base';
import { lines } from '../../common/text';
import type { Debugging } from '../debugging';
import { exitStatus } from '../report/end';
import { missingOutputNote, renderOutput } from '../report/output';
import { SessionInput } from './inputs';

class OutputInput extends SessionInput {
  @Optional('from 1', 'Only the last N.')
  lines?: number;

  @Optional('boolean', 'Empties the buffer after reading.')
  clear?: boolean;
}

export function outputTool({ runs }: Debugging): Tool {
  return defineTool({
    name: 'debug_console_output',
    description: "Returns the program's stdout and stderr, also after its end.",
    effect: 'write',
    input: OutputInput,
    prepare: ({ clear }) => ({
      effect: clear ? 'write' : 'read',
      summary: clear ? 'Read and empty the output' : undefined,
    }),
    run(input, call) {
      const { run } = runs.select(call.client, input.debug_session, () => true);
      const output = renderOutput(run.output.since(), { maxLines: input.lines });
      run.takeNewOutput(call.client.id);
      if (input.clear) run.output.clear();
      return lines(
        output || 'No output.',
        missingOutputNote(run),
        run.ended && `Debug session ${run.label} terminated. ${exitStatus(run)}`,
      );
    },
  });
}
