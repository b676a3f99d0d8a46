export interface Finding {
  /** Only `broken` makes `doctor` exit 1. */
  level: 'ok' | 'warning' | 'broken';
  subject: string;
  message: string;
  fix?: string;
}

export const ok = (subject: string, message: string): Finding => ({ level: 'ok', subject, message });
export const warning = (subject: string, message: string, fix: string): Finding => ({
  level: 'warning',
  subject,
  message,
  fix,
});
export const broken = (subject: string, message: string, fix: string): Finding => ({
  level: 'broken',
  subject,
  message,
  fix,
});
