/** What a client tells its model about this server. Each line starts from the moment that calls for a tool. */
export const INSTRUCTIONS = `These tools act in the user's VS Code windows, whose language servers already know the project.
- After an edit: get_diagnostics with changed: true says what it broke, in other files too, without a build. Problems that you are told of after an edit are new ones: mend them first.
- Before you change a signature or remove something: get_references finds its real uses, which text search cannot. To rename, use rename_symbol. Address code by symbol.
- When a test fails or a value is wrong: look at the values with debug_breakpoints and debug_start, before you add prints.
- When the user says "this" or "here": getSelection. When they should see a change first: openDiff, and write it if they accept.
- To run a command to its end: execute. Where the user should watch, for state that lasts (cd, export), or for servers and prompts: terminal_run, then terminal_wait.
- For a tool that is not listed: find_tools, then call_tool.
- With several windows: terminal_list_sessions lists them; pass one as session_id.
Lines and columns count from 1. A marker in [brackets] says when an answer is cut, stale or unfinished.`;
