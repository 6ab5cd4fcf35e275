import { DebugRuns } from '../../../providers/debug/src/debugger/session/runs';

export const me = { id: 'me', name: 'me' };

/** Plays both ends of debug adapter connections, as a tracker would see them. */
export function conversations() {
  const runs = new DebugRuns();
  let count = 0;
  function open({
    answer = (_command, _args) => ({}),
    configuration = {},
    owner = me,
    ...more
  } = {}) {
    const session = {
      id: `session-${++count}`,
      name: `program ${count}`,
      type: 'test',
      configuration: { request: 'launch', ...configuration },
      customRequest: async (command, args) => answer(command, args),
      ...more,
    };
    const adapter = runs.add(session);
    const run = runs.all.find((each) => each.adapters.includes(adapter));
    run.owner = owner ?? undefined;
    return {
      session,
      adapter,
      run,
      event: (event, body = {}) => adapter.fromAdapter({ type: 'event', event, body }),
      /** Returns the function that answers it. */
      request(command, args = {}) {
        const seq = ++count;
        adapter.fromEditor({ type: 'request', seq, command, arguments: args });
        return (response = {}) =>
          adapter.fromAdapter({
            type: 'response',
            request_seq: seq,
            command,
            success: true,
            ...response,
          });
      },
    };
  }
  return { runs, open };
}
