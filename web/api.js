// Reads /api/v1. A failure becomes an Error whose message says what to do.

const TIMEOUT_MS = 30000;

/**
 * @param {string} path under /api/v1
 * @param {URLSearchParams} [parameters]
 * @returns {Promise<unknown>}
 */
export async function get(path, parameters = new URLSearchParams()) {
  const query = String(parameters);
  // Not a relative URL: fetch refuses one if the page's own has a user name in it.
  const url = `${location.origin}/api/v1/${path}${query && '?'}${query}`;
  let response, answer;
  try {
    response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    answer = await response.json();
  } catch {
    throw new Error(
      'the server does not answer; see whether `clbugd` or `bugctl serve` still runs',
    );
  }
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
