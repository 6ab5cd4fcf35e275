/** A burst of changes is drawn once, so that a quick call never pays for the display. */
export const REDRAW_DELAY_MS = 150;
