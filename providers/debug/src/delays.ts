// Every guessed wait of this extension. Most only bound a wait that an event ends sooner.

/** To list tasks, the editor first starts each extension that may have some. */
export const TASK_LIST_MS = 20_000;
/** The editor's copy of tasks.json lags behind a file that an agent has just written. */
export const TASKS_RELOAD_MS = 5000;
/** The editor tells extensions nothing of a task that it cannot start. */
export const TASK_START_MS = 45_000;
/** Where the editor does not mark the end of a task's output, this much silence ends it. */
export const LAST_OUTPUT_MS = 1000;
/** That silence is counted in such steps, each with an answer from the window. */
export const OUTPUT_STEP_MS = 200;
/** For output that goes on all the same, as from a child that the task left behind. */
export const OUTPUT_BACKLOG_MS = 30_000;
/** A watcher puts a build off for a moment after a write, and says nothing until it begins. */
export const WATCHER_NOTICE_MS = 1000;
/** A window that takes longer to answer is frozen, or its connection is down. */
export const WINDOW_ANSWER_MS = 30_000;
/** For a task or a test run to end when told to. Its process or extension may ignore that. */
export const CANCEL_MS = 5000;
/** The editor closes a task's matchers 100 ms after its end, and no event tells of that. */
export const MATCHERS_CLOSE_MS = 200;

/** No event says that an extension has found its tests, so we look again and again for a while. */
export const FIND_TESTS_MS = 4000;
export const FIND_TESTS_POLL_MS = 250;
/** Nor does one say that it has started. In a new window, any extension may be about to. */
export const EXTENSION_START_MS = 20_000;
export const WINDOW_START_MS = 30_000;
/** Extensions read a loaded file from the editor, whose copy lags behind one that was just written. */
export const FILE_RELOAD_MS = 2000;
/** An extension that builds through a task starts it early. Later starts may be the person's own. */
export const TEST_BUILD_START_MS = 3000;
/** An extension need not have begun its run when its handler returns. */
export const LATE_TEST_RUN_MS = 2000;
/** An extension reads its runner's report once the debug session has ended. */
export const TEST_REPORT_MS = 5000;

/** The least that a debugger gets to come up, also where the call is not to wait for a stop. */
export const DEBUGGER_START_MS = 15_000;
/** A program may ignore the polite request to stop. The forceful one then gets as long again. */
export const DEBUGGER_STOP_MS = 4000;
/** A debugger that is busy with an endless evaluation answers nothing else. */
export const REQUEST_TIMEOUT_MS = 20_000;
/** For what a call can go on without: a debugger's word on a breakpoint, a pause or its threads. */
export const QUICK_ANSWER_MS = 3000;
/** Most steps are over by then, and the editor need not hear that the program ran. */
export const RUNNING_AFTER_MS = 150;
