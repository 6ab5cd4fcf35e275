import type { Reviews } from './diff/reviews';
import type { SelectionTracker } from './selection/tracker';

/** The window's state, which the main endpoint and every companion share. */
export interface Services {
  readonly selection: SelectionTracker;
  readonly reviews: Reviews;
}
