// The text of the open file: its draft if there is one, and else the course's original.
import { withBase } from 'vitepress';
import { computed, onUnmounted, ref } from 'vue';
import { changedDraft, readDraft, writeDraft } from './drafts';

export function useDocument(path: string) {
  const original = ref<string>();
  const draft = ref(readDraft(path));
  const failed = ref(false);

  fetch(withBase(`/sources/${path}`))
    .then((response) => (response.ok ? response.text() : Promise.reject(response)))
    .then((text) => (original.value = text))
    .catch(() => (failed.value = true));

  function followOtherTabs(event: StorageEvent): void {
    if (changedDraft(event) === path) draft.value = readDraft(path);
  }
  window.addEventListener('storage', followOtherTabs);
  onUnmounted(() => window.removeEventListener('storage', followOtherTabs));

  return {
    /** Undefined until there is something to show. */
    source: computed({
      get: () => draft.value ?? original.value,
      set(text = '') {
        draft.value = text === original.value ? null : text;
        writeDraft(path, draft.value);
      },
    }),
    original,
    failed,
  };
}
