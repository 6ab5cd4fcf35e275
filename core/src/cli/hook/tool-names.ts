// What a tool does, by the names that the clients give it. One that is not here may change any file.

const anyOf = (...lists: string[]): RegExp =>
  new RegExp(`^(${lists.join(' ').replaceAll(' ', '|')})$`, 'i');

/** They change no file. A subagent's own tools have their own hooks. */
export const READS = anyOf(
  // Claude Code, whose names Copilot's command line, Cursor and opencode mostly share.
  'read glob grep ls lsp webfetch websearch todoread todowrite task agent skill toolsearch',
  'askuserquestion enterplanmode exitplanmode notebookread (list|read)mcpresources?(tool)?',
  // Codex
  'view_image update_plan (spawn|wait|close)_agent (list|read)_mcp_resource\\w*',
  // Gemini CLI
  'read_file read_many_files list_directory grep_search search_file_content google_web_search',
  'web_fetch write_todos ask_user activate_skill invoke_agent',
  // opencode
  'list question subagent codesearch',
  // Copilot's command line
  'view rg web_search report_intent sql session_store_sql list_(bash|powershell|agents)',
  '(read|write)_agent tool_search_tool fetch_copilot_cli_documentation',
  // VS Code's chat
  'semantic_search file_search test_search list_dir get_errors get_changed_files get_vscode_api',
  'read_project_structure search_workspace_symbols (vscode_)?list_?code_?usages fetch_webpage',
  'copilot_getNotebookSummary read_notebook_cell_output github_repo github_text_search memory',
  'manage_todo_list terminal_selection terminal_last_command testFailure tool_search runSubagent',
  '(search|explore|execution)_subagent vscode_askQuestions read_page screenshot_page',
  // Cursor
  'readlints semanticsearch',
);

/** They change the files that their input names, and no others. */
export const EDITS = anyOf(
  'edit multiedit write notebookedit apply_patch patch write_file replace create delete',
  'str_replace_editor create_file insert_edit_into_file (multi_)?replace_string_in_file',
  'edit_notebook_file',
);

/** `terminal_wait` is not among them: the command that it waits for may be writing. */
export const OWN_READS = anyOf(
  'get_\\w+ find_tools find_in_files search_symbols open_file getSelection closeDiff debug_state',
  'notebook_read terminal_(list|list_sessions|read_output|history)',
);

/** From `mcp__vscode-mcp__execute`, `mcp_vscode-mcp_execute`, `vscode-mcp-execute` and the like. */
export function ownToolIn(name: string): string | undefined {
  return /^.*vscode[-_]mcp\d?[-_]+(\w+)$/.exec(name)?.[1];
}
