import { Emitter } from '@vscode-mcp/base';
import { TIMINGS } from '../../../providers/external-mcp/src/delays';
import { Manager } from '../../../providers/external-mcp/src/manager';
import { connect } from '../../../providers/external-mcp/src/upstream/connect';
import { scratch, until } from '../../rig/support';

const open = [];

/** Call it in each `describe`. */
export function closeAfterEach() {
  afterEach(() => Promise.all(open.splice(0).map((harness) => harness.manager.dispose())));
}

export class MemorySecrets {
  private readonly changed = new Emitter<{ key: string }>();
  readonly onDidChange = this.changed.event;

  /** @param storageFolder The editor's, which all windows share that have these secrets. */
  constructor(
    readonly values = new Map(),
    readonly storageFolder = scratch(),
  ) {}

  /** For a window that hears of no change, as in a browser. */
  copy() {
    return new MemorySecrets(new Map(this.values), this.storageFolder);
  }

  async get(key) {
    return this.values.get(key);
  }

  async store(key, value) {
    this.values.set(key, value);
    this.changed.fire({ key });
  }

  async delete(key) {
    this.values.delete(key);
    this.changed.fire({ key });
  }
}

/** A manager with real files and processes, and a record of all that it tells the person. */
export class Harness {
  readonly folder;
  readonly manager;
  readonly logs = [];
  readonly alerts = [];
  /** Consent requests, each with its `answer` function. */
  readonly questions = [];
  /** Each with its `click` function. */
  readonly notices = [];
  items = [];
  changes = 0;
  offers = 0;
  isEditing = false;
  readonly editingChanged = new Emitter();
  private settings;
  private readonly changed = {
    tools: new Emitter(),
    resources: new Emitter(),
    prompts: new Emitter(),
  };
  private readonly settingsChanged = new Emitter();

  constructor(
    mcpServers = {},
    { files = {}, timings = {}, settings = {}, answer = undefined, host = {} } = {},
  ) {
    this.folder = scratch(files);
    const folders = [{ name: 'project', path: this.folder }];
    const editor = { name: 'Visual Studio Code', version: '1.114.0' };
    this.settings = { folders, editor, mcpServers, maxListedTools: 40, hubPort: 1, ...settings };
    const { secrets = new MemorySecrets() } = host as { secrets? };
    this.manager = new Manager(
      {
        log: (message, _level, source = 'external-mcp') => this.logs.push(`[${source}] ${message}`),
        announce: (list) => this.changed[list].fire(),
        alert: (message) => this.alerts.push(message),
        setStatus: (items) => (this.items = [...items]),
        isEditing: () => this.isEditing,
        onDidChangeEditing: this.editingChanged.event,
        offerReview: () => this.offers++,
        hasConsent: () => false,
        requestConsent: (request) =>
          new Promise((resolve) => {
            if (request.isQuiet) return resolve('later');
            this.questions.push({ ...request, answer: resolve });
            if (answer) resolve(answer);
          }),
        forgetRefusals: async () => {},
        offer: (message) => new Promise((click) => this.notices.push({ message, click })),
        showForm: async () => ({ action: 'cancel' }),
        askInput: async () => undefined,
        // A person who is signed in already, so the page sends them straight back.
        browser: { reach: async (url) => url, open: async (url) => (await fetch(url)).ok },
        secrets,
        storageFolder: secrets.storageFolder,
        loadConnector: async () => connect,
        settings: () => this.settings,
        onDidChangeSettings: this.settingsChanged.event,
        ...host,
      },
      { ...TIMINGS, quietMs: 0, ...timings },
    );
    this.changed.tools.event(() => this.changes++);
    open.push(this);
  }

  configure(settings) {
    this.settings = { ...this.settings, ...settings };
    this.settingsChanged.fire();
  }

  /** The first time, it waits up to `waitMs` for every server to run or fail. */
  async names(waitMs = 30_000) {
    return (await this.manager.tools(waitMs)).map(({ name }) => name);
  }

  tool(name) {
    return until(name, async () =>
      (await this.manager.tools(0)).find((tool) => tool.name === name),
    );
  }

  async call(name, input = {}, call = {}) {
    const { signal } = new AbortController();
    return (await this.tool(name)).run(input, { signal, progress() {}, ...call });
  }

  async text(name, input = {}, call = {}) {
    const { content, isError } = await this.call(name, input, call);
    return `${isError ? 'ERROR ' : ''}${content[0].text}`;
  }

  /** Waits for a row of the view whose description starts with `state`. */
  status(label, state) {
    return until(`${label} to be ${state}`, () =>
      this.items.find((item) => item.label === label && item.description.startsWith(state)),
    );
  }

  question(number) {
    return until(`question ${number}`, () => this.questions[number - 1]);
  }

  notice(number) {
    return until(`notice ${number}`, () => this.notices[number - 1]);
  }

  /** Registers it with a bare window, once its servers are up. */
  async offerIn(window) {
    const { resources, prompts } = this.manager.resourcesAndPrompts;
    await this.names();
    window.provide([], {
      provideTools: () => this.manager.tools(0),
      onDidChangeTools: this.changed.tools.event,
      resources: { ...resources, onDidChange: this.changed.resources.event },
      prompts: { ...prompts, onDidChange: this.changed.prompts.event },
    });
  }

  logged(pattern) {
    return until(`${pattern} in the log`, () => this.logs.find((line) => pattern.test(line)));
  }
}
