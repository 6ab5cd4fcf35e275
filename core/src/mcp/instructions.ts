/** What a client tells its model about this server. */
export const INSTRUCTIONS = `These tools act in the user's VS Code windows.
- execute runs a command to its end. Use terminal_run where the user should watch, for state that lasts (cd, export), or for servers and prompts; follow with terminal_wait.
- After writing files, call get_diagnostics. Prefer get_references, get_definition and rename_symbol to text search; address code by symbol.
- To see why code misbehaves: debug_breakpoints, then debug_start.
- getSelection is what the user has selected. openDiff shows them a change, which you write if they accept.
- find_tools and call_tool reach tools that are not listed.
- With several windows, terminal_list_sessions lists them; pass one as session_id.
Lines and columns count from 1. A marker in [brackets] says when an answer is cut, stale or unfinished.`;
