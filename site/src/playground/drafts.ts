// Each draft is plain text under a key of its own, so no damage to one can cost another.
import { ref } from 'vue';

const PREFIX = 'warplab.draft.v1:';

/** Drafts that storage refused, which last until the page is closed. Null is a discarded one. */
const unsaved = new Map<string, string | null>();

export const draftsAreSaved = ref(true);

export function readDraft(path: string): string | null {
  const held = unsaved.get(path);
  return held === undefined ? localStorage.getItem(PREFIX + path) : held;
}

/** Null discards the draft. */
export function writeDraft(path: string, text: string | null): void {
  try {
    if (text === null) localStorage.removeItem(PREFIX + path);
    else localStorage.setItem(PREFIX + path, text);
    unsaved.delete(path);
  } catch {
    unsaved.set(path, text);
  }
  draftsAreSaved.value = unsaved.size === 0;
}

/** The file whose draft another tab has changed, if that is what the event tells. */
export function changedDraft(event: StorageEvent): string | undefined {
  return event.key?.startsWith(PREFIX) ? event.key.slice(PREFIX.length) : undefined;
}
