/**
 * The editor takes a shell that fails in its first 500 ms for broken, and starts another in its tab.
 * No event ends that time. Should it be longer, the other shell shows by its process id.
 */
export const LAUNCH_MS = 600;
