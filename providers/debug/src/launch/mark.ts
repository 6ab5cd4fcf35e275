/** In a configuration, tells our session from others that start at the same time. */
export const LAUNCH_MARK = '__vscodeMcpLaunch';
