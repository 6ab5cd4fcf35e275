// The keybindings behind src/internals/filter-box.ts, which says why they exist. No binding stands
// for "any key", so each key that types has its own.

/** Output is missing, because the editor has no command that puts the keyboard in its box. */
const FOCUS_COMMANDS = {
  'workbench.panel.markers': 'problems.action.focusFilter',
  'workbench.panel.repl': 'repl.action.filter',
};

// By their place on the keyboard, which holds for every layout.
const TYPING = [
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((letter) => `[Key${letter}]`),
  ...[...'0123456789'].map((digit) => `[Digit${digit}]`),
  ...['Minus', 'Equal', 'BracketLeft', 'BracketRight', 'Backslash', 'Semicolon', 'Quote']
    .concat('Backquote', 'Comma', 'Period', 'Slash')
    .map((name) => `[${name}]`),
];
const KEYS = [...TYPING, ...TYPING.map((key) => `shift+${key}`), 'space', 'backspace'];

/** Where the person may have just taken the keyboard themselves. */
const ELSEWHERE = [
  'focusedView',
  'editorFocus',
  'textInputFocus',
  'terminalFocus',
  'listFocus',
  'notebookEditorFocused',
  'inQuickOpen',
  'inQuickInput',
  'sideBarFocus',
  'auxiliaryBarFocus',
];

module.exports = Object.entries(FOCUS_COMMANDS).flatMap(([panel, focus]) =>
  KEYS.map((key) => ({
    key,
    // The caret lets the key go on to its usual effect, which is to type where the keyboard then is.
    command: '^runCommands',
    args: { commands: [focus, { command: 'vscode-mcp.noteFilterKey', args: [focus] }] },
    when: [
      `activePanel == ${panel}`,
      '(panelFocus && inputFocus || vscode-mcp.keepingFilter)',
      ...ELSEWHERE.map((place) => `!${place}`),
    ].join(' && '),
  })),
);
