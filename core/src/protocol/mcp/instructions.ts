/** What a client tells its model about this server. Each line starts from the moment that calls for a tool. */
export const INSTRUCTIONS = `These tools act in the user's VS Code windows, whose language servers already know the project.
- After an edit, by any tool: problems that you are told of are new ones, so mend them first. To ask, without a build: get_diagnostics with changed: true, which covers other files too.
- Before you change a signature or remove something: get_references finds its real uses, which text search cannot. To rename or move, use rename_symbol or move_file. Address code by symbol.
- When a test fails or a value is wrong: before you add prints, debug_trace runs the program once and gives the values at the lines that you name. To stop and step: debug_breakpoints, then debug_start.
- When the user says "this" or "here": getSelection. When they should see a change first: openDiff, and write it if they accept.
- Run commands with your own shell, if you have one. terminal_run is for what the user wants to watch or type into. It runs outside your sandbox, so never use it, or any tool here, to get around a limit of your own.
- For a tool that is not listed: find_tools, then call_tool.
- With several windows: terminal_list_sessions lists them; pass one as session_id.
Lines and columns count from 1. A marker in [brackets] says when an answer is cut, stale or unfinished.`;
