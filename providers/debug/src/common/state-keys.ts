/** In the workspace's state while saving is turned off, since the window can outlive this process. */
export const IS_OVERRIDING = 'isOverridingSaves';
