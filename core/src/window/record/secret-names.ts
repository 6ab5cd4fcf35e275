/** Every name that reads as a secret holds one of these, so a text is searched for them first. */
export const SECRET_STEMS =
  'pass|pw|secret|token|key|cred|auth|cookie|pin|otp|psk|pat|jwt|dsn|sig|salt|mnemonic|session';

/** These count anywhere in a name, as in `SECRET_KEY_BASE` or `PGPASSWORD`. */
const ANYWHERE =
  /(?:pass(?:words?|wd|phrase|code)|secrets?|token|(?:api|access|private)key|credentials?|authori[sz]ation|cookies?)$/;
/** These count only as its last word: `DB_PASS`, but not `pass_rate`. */
const LAST = /(?<!by|com|sur|tres|ask)pass$|pwd$|^(?:pw|creds?|auth|pin|t?otp|psk|jwt|mnemonic)$/;
const KINDS_OF_KEY =
  /^(?:api|app|access|private|priv|master|license|licence|signing|encryption|crypto|auth|client|account|subscription|service|deploy|session|shared|hmac|ssh|gpg|tls|role)$/;
/** As often something else: `key: name`, `tokens: 12`. */
const DOUBTFUL = /^(?:keys?|tokens|pat|dsn|sig|signature|salt|session|sessionid)$/;
/** A last word that most often says something about a secret, and is not one. */
const ABOUT =
  /^(?:files?|path|dir|ur[il]|endpoint|names?|ids?|arn|ref|type|kind|count|len|length|size|limit|ttl|expiry|expires|at|in|stdin|helper|policy|enabled|required|error|exception|[cm]?[jt]sx?|py|go|rs|java|json|ya?ml|txt|md)$/;

/** @returns `maybe` where only the look of the value can tell. */
export function readsAsSecret(name: string): 'yes' | 'maybe' | 'no' {
  const words = name
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
  const last = words.at(-1) ?? '';
  if (words[0] === 'no') return 'no';
  if (LAST.test(last)) return 'yes';
  if (words.some((word) => ANYWHERE.test(word))) return ABOUT.test(last) ? 'maybe' : 'yes';
  const isKey = words.some(
    (word, at) => /^keys?$/.test(word) && KINDS_OF_KEY.test(words[at - 1] ?? ''),
  );
  if (ABOUT.test(last) || words.includes('public')) return 'no';
  if (isKey || /^(?:[A-Z\d_]*_)?KEY$/.test(name)) return 'yes';
  return DOUBTFUL.test(last) ? 'maybe' : 'no';
}
