// Asks the server that the page came from.

/** Whether the game that answered last has another token than this page. */
export let isRefused = false;

/**
 * @template T
 * @param {string} path
 * @param {Record<string, string | number | boolean>} parameters
 * @param {RequestInit} [request]
 * @returns {Promise<T>} It fails with the server's reason, if there is an answer.
 */
export async function demand(path, parameters, request = {}) {
  const pairs = Object.entries(parameters);
  const query = new URLSearchParams(pairs.map(([name, it]) => [name, `${it}`]));
  const signal = AbortSignal.timeout(30_000);
  const response = await fetch(`private/${path}?${query}`, { ...request, signal });
  if (path === "news") isRefused = response.status === 403;
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * @template T
 * @param {string} path
 * @param {Record<string, string | number | boolean>} parameters
 * @param {string} [method]
 * @returns {Promise<T | undefined>} Nothing, if there is no good answer.
 */
export function ask(path, parameters, method = "GET") {
  return demand(path, parameters, { method }).catch(() => undefined);
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
