// `warplab serve` prints an address that ends in #token=…, and runs nothing without that token.

const TOKEN_KEY = 'warplab.token.v1';

// For a browser that refuses storage, where the token lasts until the page is reloaded.
let unsaved: string | undefined;

/** The server marks each page that it sends. */
export function isServed(): boolean {
  return document.documentElement.hasAttribute('data-served');
}

/** Moves a token from the address bar to storage, where other tabs find it too. */
function takeToken(): void {
  const given = /^#token=(\w+)$/.exec(location.hash)?.[1];
  if (!given) return;
  history.replaceState(history.state, '', location.pathname + location.search);
  try {
    localStorage.setItem(TOKEN_KEY, given);
  } catch {
    unsaved = given;
  }
}

export function watchForToken(): void {
  takeToken();
  // Pasting a new server's address over the old one does not load the page again.
  window.addEventListener('hashchange', takeToken);
}

export function token(): string {
  const found = unsaved ?? localStorage.getItem(TOKEN_KEY) ?? '';
  return /^\w+$/.test(found) ? found : '';
}
