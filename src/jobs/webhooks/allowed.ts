import { PlonkdError } from '../../util/errors.js';

const LONGEST_URL = 2048;
/** What a receiver may decode or strip into a step out of the prefix, though a URL parser does not. */
const HIDDEN_STEP = /%(2f|5c|25|00)|\/(\.|%2e){2}[^\w/]/i;

const refusal = (message: string): PlonkdError => new PlonkdError('unprocessable', 'webhook-not-allowed', message);

function isUnder(url: URL, prefix: URL): boolean {
  const folder = prefix.pathname.endsWith('/') ? prefix.pathname : `${prefix.pathname}/`;
  return url.origin === prefix.origin && (url.pathname === prefix.pathname || url.pathname.startsWith(folder));
}

/** The URL as it will be requested. Throws unless it has a prefix's origin, and its path or one below that. */
export function allowedUrl(text: string, prefixes: readonly string[]): URL {
  if (prefixes.length === 0) {
    throw refusal('Webhooks are off on this server. Its operator turns them on with PLONKD_WEBHOOK_PREFIXES.');
  }
  const url = text.length <= LONGEST_URL ? URL.parse(text) : null;
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    throw refusal(`A webhook is an http(s) URL of at most ${LONGEST_URL} characters, with no user name or password.`);
  }
  if (HIDDEN_STEP.test(url.pathname)) {
    throw refusal("The webhook's path has an encoded slash or percent sign, or a disguised `..`. Use a plain path.");
  }
  if (!prefixes.some((prefix) => isUnder(url, new URL(prefix)))) {
    throw refusal(
      "The webhook is under none of this server's PLONKD_WEBHOOK_PREFIXES. Ask its operator which they are.",
    );
  }
  return url;
}
