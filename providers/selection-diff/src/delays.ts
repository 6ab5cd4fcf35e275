// The waits whose length is a guess, each with its reason.

/** A drag or a held key moves the selection many times, and clients hear of it once in this time. */
export const SELECTION_BURST_MS = 50;
/** The longest gap in a double click, and about what it takes to notice a change and hold back. */
export const ANSWER_GUARD_MS = 500;
/** Sooner than auto-save, which would run the person's save actions on the proposal. */
export const SAVE_MS = 300;
/** A withdrawn proposal stays while the person types in it, but its agent waits only this long. */
export const MAX_PAUSE_WAIT_MS = 3000;
/** Nor does the agent wait for ever on an editor that is stuck, as behind a dialog. */
export const MAX_CLOSE_WAIT_MS = 15_000;
/** A window that has not opened or closed a tab by then is frozen, or has lost its connection. */
export const STEP_TIMEOUT_MS = 30_000;
/** Where a terminal's keys leave no sign, an editor counts if it was used this soon before a proposal. */
export const RECENT_USE_MS = 30_000;
/** `ps` only helps to choose where the keyboard goes back to, so it must not hold that up. */
export const PS_TIMEOUT_MS = 1000;
/** Claude Code listens only some time after it has connected, and does not say when. */
export const CLAUDE_REPEATS_MS = [500, 1500, 4000];
export const DISCOVERY_MS = {
  /** An `rm -r` of its folder is over by then. It would fail on a file that came back sooner. */
  settle: 1000,
  /** Between looks at a discovery file that cannot be watched or written. */
  retry: 15_000,
  /** One that is overwritten again this soon has another writer. */
  contest: 60_000,
};
