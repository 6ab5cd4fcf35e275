// The waits whose length is a guess, each with its reason.

/** A little over the longest double click that systems take by default. */
export const DOUBLE_CLICK_MS = 600;
/** A burst of changes is drawn once, so that a quick call never pays for the display. */
export const REDRAW_DELAY_MS = 150;
/** A busy window has stopped showing a removed row by then. */
export const STALE_ROW_MS = 10_000;
/** Long enough to find and read a line in the status bar. */
export const NOTICE_MS = 8000;
/** A provider that takes longer to activate must not keep agents from the others. */
export const PROVIDER_ACTIVATION_MS = 5000;
