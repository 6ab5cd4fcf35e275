import { CLEAR_SCREEN, formats, RUN_VARIABLE, spelled, type Dialect } from './dialect';

/** With no space before it: fish would repaint the emptied line later, over a `read` prompt. */
const CLEAR_LINE = '\x05\x15';

const quote = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;
const print = (format: string): string => `builtin printf ${quote(spelled(format))}`;

export const fish: Dialect = {
  runKeys: `${CLEAR_LINE} source $${RUN_VARIABLE}\r`,
  promptAwaitsAnswers: true,

  startup({ integrated, setupFile }, args) {
    const setup = `source ${quote(setupFile)}`;
    return integrated
      ? { args, typed: `${CLEAR_LINE} ${setup}; ${print(CLEAR_SCREEN)}\r` }
      : { args: [...args, '--init-command', setup] };
  },

  setup(context) {
    const { key, integrated, exports, runFile, startedFile } = context;
    const format = formats(context);
    const ending = integrated
      ? `${print(format.end + format.name + format.finish)} "$PWD" $argv "$__vsmcp_label" $argv`
      : `${print(format.end)} "$PWD" $argv`;
    // With integration, the editor marks the end of the prompt.
    const markPrompt = `if not functions fish_prompt | string match -q '*__vsmcp_their_prompt*'
    functions -e __vsmcp_their_prompt
    functions -c fish_prompt __vsmcp_their_prompt
    function fish_prompt; __vsmcp_their_prompt; ${print(format.ready)}; end
  end`;
    const assignments = Object.entries(exports).map(([name, value]) => `${name} ${quote(value)}`);
    return `${assignments.map((assignment) => `set -gx ${assignment}`).join('\n')}
set -g fish_private_mode 1
set -g __vsmcp_key ${key}
set -g __vsmcp_status 0
function __vsmcp_begin
  set -g __vsmcp_run $argv[1]
  set -g __vsmcp_label $argv[3]
  set -g __vsmcp_state running
  builtin printf %s $argv[1] >${quote(startedFile)}
  ${print(format.begin)} (string replace -r '.*/' '' -- $PWD)[1] $argv[2] $argv[1] "$COLUMNS" "$LINES"
  return $__vsmcp_status
end
function __vsmcp_end
  set -g __vsmcp_state ended
  not builtin jobs -q; or ${print(format.jobs)}
  ${ending}
  set -gx ${RUN_VARIABLE} ${quote(runFile)}
  return $argv
end
# Ctrl+C and exit abandon the command file.
function __vsmcp_postexec --on-event fish_postexec
  set -g __vsmcp_status $status
  test "$__vsmcp_state" != running; or __vsmcp_end $__vsmcp_status
end
function __vsmcp_prompt --on-event fish_prompt
  ${integrated ? `test "$__vsmcp_state" = ended; or ${print(format.finish)} $__vsmcp_status` : markPrompt}
  set -g __vsmcp_state idle
  ${print(format.prompt)} "$PWD" $__vsmcp_status
end
`;
  },

  run: ({ key, setupFile }, { number, command, heading, label }) => `
test "$__vsmcp_key" = ${key}; or source ${quote(setupFile)}
test "$__vsmcp_run" != ${number}; or exit
__vsmcp_begin ${number} ${quote(heading)} ${quote(label)}
eval ${quote(command)}
__vsmcp_end $status
`,
};
