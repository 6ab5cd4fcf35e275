export interface Finding {
  readonly level: 'ok' | 'note' | 'fault';
  readonly text: string;
  readonly remedy?: string;
}

export const ok = (text: string): Finding => ({ level: 'ok', text });
export const note = (text: string, remedy: string): Finding => ({ level: 'note', text, remedy });
export const fault = (text: string, remedy: string): Finding => ({ level: 'fault', text, remedy });
